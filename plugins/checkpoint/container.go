package checkpoint

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
)

// maxArchiveEntries is far more than any policy has, and bounds the memory that
// a zip's directory takes.
const maxArchiveEntries = 20_000

// archive is a zip written by torch.save or torch.jit.save.
type archive struct {
	entries map[string]*zip.File
	top     string // the folder that holds data.pkl, with its slash
	allowed *allowance
}

func readArchive(content []byte, allowed *allowance) (*value, error) {
	opened, err := openArchive(content, allowed)
	if err != nil {
		return nil, err
	}
	if opened.entries[opened.top+"byteorder"] != nil {
		if order, err := opened.read("byteorder"); err != nil || string(order) != "little" {
			return nil, errors.New("the checkpoint is not little-endian: save it on an x86 or ARM machine")
		}
	}
	pickle, err := opened.read("data.pkl")
	if err != nil {
		return nil, err
	}
	reader := unpickler{rest: pickle, allowed: allowed, storages: map[string]*storage{}}
	root, err := reader.load()
	if err != nil {
		return nil, err
	}
	for _, key := range slices.Sorted(maps.Keys(reader.storages)) {
		if reader.storages[key].content, err = opened.read("data/" + key); err != nil {
			return nil, err
		}
	}
	return root, nil
}

func openArchive(content []byte, allowed *allowance) (*archive, error) {
	if bytes.Count(content, []byte("PK\x01\x02")) > maxArchiveEntries {
		return nil, fmt.Errorf("the file is a zip of more than %d entries, not a checkpoint", maxArchiveEntries)
	}
	reader, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no entry becomes a file
		return nil, errors.New("the file is truncated or damaged (its zip directory is missing): download it again")
	}
	opened := &archive{entries: map[string]*zip.File{}, allowed: allowed}
	for _, entry := range reader.File {
		opened.entries[entry.Name] = entry
		if folder, name := path.Split(entry.Name); name == "data.pkl" && strings.Count(folder, "/") == 1 {
			opened.top = folder
		}
	}
	if opened.top == "" {
		return nil, errors.New("the file is a zip without data.pkl, not a PyTorch checkpoint: if the checkpoint is inside it, unpack it")
	}
	return opened, nil
}

func (a *archive) read(name string) ([]byte, error) {
	entry := a.entries[a.top+name]
	if entry == nil {
		return nil, damaged("its entry %q is missing", name)
	}
	if err := a.allowed.take(entry.UncompressedSize64); err != nil {
		return nil, err
	}
	stream, err := entry.Open()
	if err != nil {
		return nil, damaged("its entry %q: %w", name, err)
	}
	defer func() { _ = stream.Close() }()
	content := make([]byte, entry.UncompressedSize64)
	if _, err = io.ReadFull(stream, content); err == nil {
		_, err = io.Copy(io.Discard, stream) // the checksum is compared at the end
	}
	if err != nil {
		return nil, damaged("its entry %q: %w", name, err)
	}
	return content, nil
}

// legacyMagic is the first pickle of what torch.save wrote before PyTorch 1.6.
var legacyMagic = []byte("\x80\x02\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19.")

// readLegacy reads five pickles (the magic number, a version, facts about the
// machine, the object, its storages' keys), then each storage after its count.
func readLegacy(content []byte, allowed *allowance) (*value, error) {
	reader := unpickler{rest: content, allowed: allowed, storages: map[string]*storage{}}
	var pickles [5]*value
	for i := range pickles {
		var err error
		if pickles[i], err = reader.load(); err != nil {
			return nil, err
		}
	}
	rest := reader.rest
	for _, key := range pickles[4].items {
		stored := reader.storages[string(clip(key.content))]
		if stored == nil {
			return nil, damaged("it lists a storage that it does not use")
		}
		if len(rest) < 8 {
			return nil, errTruncated
		}
		count := binary.LittleEndian.Uint64(rest)
		if rest = rest[8:]; count > uint64(len(rest)/stored.element.bytes) {
			return nil, errTruncated
		}
		size := int(count) * stored.element.bytes
		stored.content, rest = rest[:size], rest[size:]
	}
	return pickles[3], nil
}
