// Package safetensors reads and writes Hugging Face's safetensors format: the
// length of a JSON header as a little-endian uint64, the header, then the data.
//
// A file may have a header of up to 4 MiB, 10,000 tensors and 8 axes a tensor.
// Decoding allocates at most twice the size of the data.
package safetensors

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/dugout-bots/dugout/plugins/internal/floats"
)

const (
	maxHeaderBytes = 4 << 20
	maxTensors     = 10_000
	maxRank        = 8

	lengthBytes = 8
	metadataKey = "__metadata__"
)

// Tensor is an array of any rank, with its last index changing fastest.
type Tensor struct {
	Shape  []int
	Values []float32
}

// File is the content of a safetensors file.
type File struct {
	Metadata map[string]string
	Tensors  map[string]Tensor
}

// entry is a tensor's description in the header.
type entry struct {
	Type    string `json:"dtype"`
	Shape   []int  `json:"shape"`
	Offsets []int  `json:"data_offsets"` // begin and end, in bytes from the start of the data
}

var formats = map[string]floats.Format{"F64": floats.F64, "F32": floats.F32, "F16": floats.F16, "BF16": floats.BF16}

// integerTypes hold counters, never weights.
var integerTypes = []string{"BOOL", "U8", "I8", "U16", "I16", "U32", "I32", "U64", "I64"}

var errTruncated = errors.New("the safetensors file is truncated: copy or download it again")

func damaged(format string, args ...any) error {
	return fmt.Errorf("the safetensors file is damaged: "+format, args...)
}

// Decode returns a file's metadata and its floating-point tensors, converted to
// float32. It leaves out tensors of integers. The result does not refer to data.
func Decode(data []byte) (File, error) {
	header, body, err := split(data)
	if err != nil {
		return File{}, err
	}
	file := File{Tensors: map[string]Tensor{}}
	if metadata, ok := header[metadataKey]; ok {
		err := json.Unmarshal(metadata, &file.Metadata)
		if err != nil {
			return File{}, damaged("its metadata is not a table of strings")
		}
		delete(header, metadataKey)
	}
	if len(header) > maxTensors {
		return File{}, fmt.Errorf("the safetensors file has %d tensors; the limit is %d", len(header), maxTensors)
	}
	unclaimedBytes := len(body)
	for _, name := range slices.Sorted(maps.Keys(header)) {
		described, err := readEntry(name, header[name], len(body))
		if err != nil {
			return File{}, err
		}
		content := body[described.Offsets[0]:described.Offsets[1]]
		unclaimedBytes -= len(content)
		if unclaimedBytes < 0 { // shared data would let a small file fill the memory
			return File{}, damaged("its tensors overlap")
		}
		if slices.Contains(integerTypes, described.Type) {
			continue
		}
		file.Tensors[name], err = described.decode(name, content)
		if err != nil {
			return File{}, err
		}
	}
	return file, nil
}

func split(data []byte) (header map[string]json.RawMessage, body []byte, err error) {
	if len(data) <= lengthBytes {
		return nil, nil, errTruncated
	}
	size, rest := binary.LittleEndian.Uint64(data), data[lengthBytes:]
	switch {
	case rest[0] != '{':
		return nil, nil, errors.New("the file is not in the safetensors format: it has no JSON header")
	case size > maxHeaderBytes:
		return nil, nil, fmt.Errorf("the safetensors header claims %d bytes; the limit is %d MiB", size, maxHeaderBytes>>20)
	case size > uint64(len(rest)):
		return nil, nil, errTruncated
	}
	err = json.Unmarshal(rest[:size], &header)
	if err != nil {
		return nil, nil, damaged("its header is not JSON: %w", err)
	}
	return header, rest[size:], nil
}

func readEntry(name string, text json.RawMessage, bodyBytes int) (entry, error) {
	var e entry
	err := json.Unmarshal(text, &e)
	switch {
	case err != nil || e.Type == "" || len(e.Offsets) != 2 || e.Offsets[0] < 0 || e.Offsets[0] > e.Offsets[1]:
		return e, damaged("tensor %.80q needs a dtype, a shape and two rising data_offsets", name)
	case e.Offsets[1] > bodyBytes:
		return e, errTruncated
	case len(e.Shape) > maxRank:
		return e, fmt.Errorf("tensor %.80q has %d axes; the limit is %d", name, len(e.Shape), maxRank)
	}
	return e, nil
}

func (e entry) decode(name string, content []byte) (Tensor, error) {
	format, known := formats[e.Type]
	if !known {
		return Tensor{}, fmt.Errorf("tensor %.80q has numbers of the type %.20q: save it as F32, F16, BF16 or F64", name, e.Type)
	}
	count := len(content) / format.Bytes
	if len(content)%format.Bytes != 0 || !holds(e.Shape, count) {
		return Tensor{}, damaged("tensor %.80q has %d bytes, which is not %s of the shape %v", name, len(content), e.Type, e.Shape)
	}
	values := make([]float32, count)
	for i := range values {
		values[i] = format.Decode(content[i*format.Bytes:])
	}
	return Tensor{Shape: e.Shape, Values: values}, nil
}

// holds reports whether a shape has exactly count values.
func holds(shape []int, count int) bool {
	product := 1.0 // exact up to 2^53, and cannot wrap round as an int would
	for _, size := range shape {
		if size < 0 {
			return false
		}
		product *= float64(size)
	}
	return product == float64(count)
}

// Encode writes the tensors as F32, in the order of their names, so the same
// file always gives the same bytes. It refuses what Decode would refuse.
func Encode(f File) ([]byte, error) {
	if len(f.Tensors) > maxTensors {
		return nil, fmt.Errorf("cannot save %d tensors; the limit is %d", len(f.Tensors), maxTensors)
	}
	header := map[string]any{} // entries, and the metadata
	if len(f.Metadata) > 0 {
		header[metadataKey] = f.Metadata
	}
	names := slices.Sorted(maps.Keys(f.Tensors))
	bodyBytes := 0
	for _, name := range names {
		tensor := f.Tensors[name]
		switch {
		case name == metadataKey || name != strings.ToValidUTF8(name, ""):
			return nil, fmt.Errorf("a tensor cannot be called %q", name)
		case len(tensor.Shape) > maxRank:
			return nil, fmt.Errorf("tensor %q has %d axes; the limit is %d", name, len(tensor.Shape), maxRank)
		case !holds(tensor.Shape, len(tensor.Values)):
			return nil, fmt.Errorf("tensor %q has %d values, which do not fill the shape %v", name, len(tensor.Values), tensor.Shape)
		}
		end := bodyBytes + floats.F32.Bytes*len(tensor.Values)
		header[name] = entry{Type: "F32", Shape: append([]int{}, tensor.Shape...), Offsets: []int{bodyBytes, end}}
		bodyBytes = end
	}
	text, err := json.Marshal(header)
	if err != nil {
		return nil, err
	}
	text = append(text, bytes.Repeat([]byte(" "), -len(text)&7)...) // aligns the data for readers that map the file
	if len(text) > maxHeaderBytes {
		return nil, fmt.Errorf("the names and metadata take %d bytes; the limit is %d MiB", len(text), maxHeaderBytes>>20)
	}
	data := make([]byte, 0, lengthBytes+len(text)+bodyBytes)
	data = append(binary.LittleEndian.AppendUint64(data, uint64(len(text))), text...)
	for _, name := range names {
		for _, value := range f.Tensors[name].Values {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(value))
		}
	}
	return data, nil
}
