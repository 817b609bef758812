package checkpoint_test

import (
	"testing"

	"github.com/dugout-bots/dugout/plugins/checkpoint"
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/testdata/kit"
)

func TestReadsWhatTorchSaves(t *testing.T) {
	tensors := kit.Must(checkpoint.Read(kit.MLP(1, 3, 5, 2)))(t)
	rand := game.Rand(1)
	kit.Equal(t, "the first weight", kit.Must(tensors.Get("model.0.weight", 5, 3))(t)[0], rand.Between(-2/game.Sqrt(3), 2/game.Sqrt(3)))
	_, err := tensors.Get("model.2.bias", 3)
	kit.Refused(t, err, "model.2.bias")
}

func TestWrongFilesAreNamed(t *testing.T) {
	whole := kit.MLP(1, 30, 50)
	for phrase, content := range map[string][]byte{
		"empty": nil, "truncated": whole[:len(whole)/2], "web page": []byte("\n<!DOCTYPE html><html>"),
		"Git LFS": []byte("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n"),
	} {
		_, err := checkpoint.Read(content)
		kit.Refused(t, err, phrase)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(kit.MLP(1, 2, 3))
	f.Add([]byte("\x80\x02}q\x00(X\x01\x00\x00\x00ah\x00u."))
	f.Add([]byte("\x80\x04\x8e\xff\xff\xff\xff\xff\xff\xff\x7f"))
	f.Fuzz(func(t *testing.T, content []byte) {
		tensors, _ := checkpoint.Read(content)
		for name, tensor := range tensors {
			count := 1
			for _, size := range tensor.Shape {
				count *= size
			}
			kit.Equal(t, "the numbers in "+name, len(tensor.Data), count)
		}
	})
}
