package kit

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/dugout-bots/dugout/runtime/game"
)

// MLP returns what torch.save would write for a chain of linear layers with seeded random weights.
func MLP(seed game.Rand, widths ...int) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	store := func(name string, content []byte) {
		entry, _ := archive.CreateHeader(&zip.FileHeader{Name: "policy/" + name, Method: zip.Store})
		_, _ = entry.Write(content)
	}
	pickle := []byte("\x80\x02}(")
	number := func(n int) { pickle = binary.LittleEndian.AppendUint32(append(pickle, 'J'), uint32(n)) }
	word := func(s string) {
		pickle = append(binary.LittleEndian.AppendUint32(append(pickle, 'X'), uint32(len(s))), s...)
	}
	tuple := func(numbers ...int) {
		pickle = append(pickle, '(')
		for _, n := range numbers {
			number(n)
		}
		pickle = append(pickle, 't')
	}
	tensor := func(name string, count int, shape, strides []int, scale float32) {
		var data []byte
		for range count {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(seed.Between(-scale, scale)))
		}
		store("data/"+name, data)
		word(name)
		pickle = append(pickle, "ctorch._utils\n_rebuild_tensor_v2\n(("...)
		word("storage")
		pickle = append(pickle, "ctorch\nFloatStorage\n"...)
		word(name)
		word("cpu")
		number(count)
		pickle = append(pickle, "tQ"...)
		number(0)
		tuple(shape...)
		tuple(strides...)
		pickle = append(pickle, "\x89}tR"...)
	}
	for i, outputs := range widths[1:] {
		inputs := widths[i]
		tensor(fmt.Sprintf("model.%d.weight", 2*i), outputs*inputs, []int{outputs, inputs}, []int{inputs, 1}, 2/game.Sqrt(float32(inputs)))
		tensor(fmt.Sprintf("model.%d.bias", 2*i), outputs, []int{outputs}, []int{1}, 0.1)
	}
	store("data.pkl", append(pickle, "u."...))
	_ = archive.Close()
	return file.Bytes()
}
