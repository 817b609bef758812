package wasm

import (
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"
)

const (
	cachedModules = 24
	checksumFile  = "checksum"
)

// cacheEntry is the folder of one module's compiled code. wazero checks only a part of what
// it reads there before running it, so the folder also holds a checksum of all of it.
// The cache only saves time: whatever goes wrong with it, the module is compiled again.
type cacheEntry string

// whole reports whether the entry is there, as it was written.
func (e cacheEntry) whole() bool {
	stored, err := os.ReadFile(filepath.Join(string(e), checksumFile))
	if err != nil {
		return false
	}
	found, err := checksum(string(e))
	return err == nil && found == string(stored)
}

// markUsed keeps the entry from being pruned.
func (e cacheEntry) markUsed() { _ = os.Chtimes(string(e), time.Time{}, time.Now()) }

// draft returns a new folder to compile into, so that other processes never see half an entry.
func (e cacheEntry) draft() (string, error) {
	cacheDir := filepath.Dir(string(e))
	if err := os.MkdirAll(cacheDir, 0o700); err != nil {
		return "", err
	}
	prune(cacheDir)
	return os.MkdirTemp(cacheDir, "draft-")
}

// replaceWith makes a finished draft the entry.
func (e cacheEntry) replaceWith(draft string) {
	sum, err := checksum(draft)
	if err == nil {
		err = os.WriteFile(filepath.Join(draft, checksumFile), []byte(sum), 0o600)
	}
	if err == nil {
		_ = os.RemoveAll(string(e))
		_ = os.Rename(draft, string(e))
	}
}

func checksum(dir string) (string, error) {
	sum := crc32.NewIEEE()
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || entry.Name() == checksumFile {
			return err
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
		_, err = io.Copy(sum, file)
		return err
	})
	return fmt.Sprintf("%08x", sum.Sum32()), err
}

// entryName matches our folders, and those of releases that kept all modules in one.
var entryName = regexp.MustCompile(`^([0-9a-f]{12}|draft-\d+|wazero-.+)$`)

// prune keeps the entries used last, because every rebuild of a plugin adds one.
func prune(cacheDir string) {
	var entries []fs.FileInfo
	listed, _ := os.ReadDir(cacheDir)
	for _, entry := range listed {
		if info, err := entry.Info(); err == nil && entryName.MatchString(entry.Name()) {
			entries = append(entries, info)
		}
	}
	slices.SortFunc(entries, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, old := range entries[min(len(entries), cachedModules):] {
		_ = os.RemoveAll(filepath.Join(cacheDir, old.Name()))
	}
}
