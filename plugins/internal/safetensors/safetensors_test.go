package safetensors_test

import (
	"encoding/binary"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/dugout-bots/dugout/plugins/internal/safetensors"
	"github.com/dugout-bots/dugout/runtime/testdata/kit"
)

func fileOf(header, body string) []byte {
	return append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header+body...)
}

func TestEncodeWritesTheFormatAndDecodeReadsItBack(t *testing.T) {
	file := safetensors.File{
		Metadata: map[string]string{"v": "1"},
		Tensors:  map[string]safetensors.Tensor{"b": {Shape: []int{}, Values: []float32{1}}, "a": {Shape: []int{1, 2}, Values: []float32{-2, 0.5}}},
	}
	want := fileOf(`{"__metadata__":{"v":"1"},"a":{"dtype":"F32","shape":[1,2],"data_offsets":[0,8]},"b":{"dtype":"F32","shape":[],"data_offsets":[8,12]}}  `,
		"\x00\x00\x00\xc0\x00\x00\x00\x3f\x00\x00\x80\x3f")
	kit.Equal(t, "the file", string(kit.Must(safetensors.Encode(file))(t)), string(want))
	if read := kit.Must(safetensors.Decode(want))(t); !reflect.DeepEqual(read, file) {
		t.Errorf("read %v, want %v", read, file)
	}
}

func TestDecodeConvertsFloatsAndSkipsIntegers(t *testing.T) {
	for dtype, body := range map[string]string{"F16": "\x00\xbe", "BF16": "\xc0\xbf", "F64": "\x00\x00\x00\x00\x00\x00\xf8\xbf"} {
		header := `{"n":{"dtype":"U8","shape":[],"data_offsets":[0,1]},"w":{"dtype":"` + dtype + `","shape":[1],"data_offsets":[1,` + string(rune('1'+len(body))) + `]}}`
		file := kit.Must(safetensors.Decode(fileOf(header, "\x07"+body)))(t)
		if len(file.Tensors) != 1 || !slices.Equal(file.Tensors["w"].Values, []float32{-1.5}) {
			t.Errorf("%s: read %v, want w = -1.5 alone", dtype, file.Tensors)
		}
	}
}

func TestBadFilesAreRefused(t *testing.T) {
	tensor := func(fields string) []byte { return fileOf(`{"w":{`+fields+`}}`, "1234") }
	const whole = `{"dtype":"F32","shape":[1],"data_offsets":[0,4]}`
	for phrase, data := range map[string][]byte{
		"no JSON header":   []byte("PK\x03\x04 and so on"),
		"limit is 4 MiB":   fileOf("{"+strings.Repeat(" ", 4<<20)+"}", ""),
		"not JSON":         fileOf("{]", ""),
		"table of strings": fileOf(`{"__metadata__":{"a":1}}`, ""),
		"overlap":          fileOf(`{"a":`+whole+`,"b":`+whole+`}`, "1234"),
		"truncated":        tensor(`"dtype":"F32","shape":[2],"data_offsets":[0,8]`),
		"rising":           tensor(`"dtype":"F32","shape":[1],"data_offsets":[4,0]`),
		"F8_E4M3":          tensor(`"dtype":"F8_E4M3","shape":[4],"data_offsets":[0,4]`),
		"[-1 -1]":          tensor(`"dtype":"F32","shape":[-1,-1],"data_offsets":[0,4]`),
		"has 0 bytes":      tensor(`"dtype":"F32","shape":[65536,65536,65536,65536],"data_offsets":[0,0]`),
		"9 axes":           tensor(`"dtype":"F32","shape":[1,1,1,1,1,1,1,1,1],"data_offsets":[0,4]`),
	} {
		_, err := safetensors.Decode(data)
		kit.Refused(t, err, phrase)
	}
	_, err := safetensors.Encode(safetensors.File{Tensors: map[string]safetensors.Tensor{"w": {Shape: []int{2}}}})
	kit.Refused(t, err, "do not fill")
}

func FuzzDecode(f *testing.F) {
	f.Add(fileOf(`{"__metadata__":{"a":"b"},"w":{"dtype":"F16","shape":[1,2],"data_offsets":[0,4]}}`, "1234"))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := safetensors.Decode(data)
		if err != nil {
			return
		}
		first := kit.Must(safetensors.Encode(file))(t)
		second := kit.Must(safetensors.Encode(kit.Must(safetensors.Decode(first))(t)))(t)
		kit.Equal(t, "the file, saved again", string(second), string(first))
	})
}
