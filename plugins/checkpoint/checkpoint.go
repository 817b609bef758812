// Package checkpoint reads the weights in PyTorch's files: TorchScript archives,
// what torch.save writes in its zip and legacy forms, and a state dict given
// straight to pickle.dump.
//
// It runs nothing that a file asks for, and its time and memory are bounded by
// the size of the file.
package checkpoint

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
)

// MaxBytes is the size of the largest checkpoint that Read accepts.
const MaxBytes = 256 << 20

// Tensor is an array of any rank, with its last index changing fastest.
type Tensor struct {
	Shape []int
	Data  []float32
}

// Tensors holds a model's weights by dotted name, such as "net.0.weight".
type Tensors map[string]Tensor

// Get returns the numbers of a tensor that must have the given shape.
func (t Tensors) Get(name string, shape ...int) ([]float32, error) {
	tensor, ok := t[name]
	if !ok {
		return nil, fmt.Errorf("the checkpoint has no tensor %q: is it another model's file?", name)
	}
	if !slices.Equal(tensor.Shape, shape) {
		return nil, fmt.Errorf("tensor %q has the shape %v; expected %v", name, tensor.Shape, shape)
	}
	return tensor.Data, nil
}

// Read returns the floating-point tensors in a checkpoint, converted to
// float32. The format is told from the content. The result does not refer to it.
func Read(content []byte) (Tensors, error) {
	if len(content) > MaxBytes {
		return nil, fmt.Errorf("the file is larger than a checkpoint's limit of %d MiB", MaxBytes>>20)
	}
	var root *value
	var err error
	allowed := newAllowance(len(content))
	switch {
	case bytes.HasPrefix(content, []byte("PK\x03\x04")):
		root, err = readArchive(content, allowed)
	case bytes.HasPrefix(content, legacyMagic):
		root, err = readLegacy(content, allowed)
	case len(content) >= 2 && content[0] == opProto && content[1] <= newestProtocol:
		root, err = (&unpickler{rest: content, allowed: allowed}).load()
	default:
		err = describeStranger(content)
	}
	if err != nil {
		return nil, err
	}
	found := collector{tensors: Tensors{}, allowed: allowed}
	if err := found.walk(root, "", 0); err != nil {
		return nil, err
	}
	if len(found.tensors) == 0 {
		return nil, errors.New("the file holds no weights: expected a state dict or a TorchScript module")
	}
	return found.tensors, nil
}

// describeStranger says what a file that is not a checkpoint appears to be.
func describeStranger(content []byte) error {
	const useRaw = `download the file itself, with the page's "Download raw file" button`
	head := bytes.TrimSpace(bytes.TrimPrefix(content[:min(len(content), 1024)], []byte("\xef\xbb\xbf")))
	switch {
	case len(head) == 0:
		return errors.New("the file is empty: download it again")
	case bytes.HasPrefix(head, []byte("version https://git-lfs")):
		return errors.New("the file is a Git LFS pointer, not the weights: run `git lfs pull`, or " + useRaw)
	case head[0] == '<':
		return errors.New("the file is a saved web page, not a checkpoint: " + useRaw)
	case len(content) < 4:
		return errTruncated
	case bytes.HasPrefix(head, []byte{0x1f, 0x8b}):
		return errors.New("the file is compressed with gzip: unpack it first")
	}
	return fmt.Errorf("the file is not a PyTorch checkpoint: it starts %q; expected what torch.save or torch.jit.save writes", head[:min(len(head), 24)])
}

var errTruncated = errors.New("the file is truncated: download it again")

func damaged(format string, args ...any) error {
	return fmt.Errorf("the checkpoint is damaged: "+format, args...)
}

// allowance is what reading one file may still cost. Shared references let a
// small pickle describe endless work, and compression an endless file.
type allowance struct {
	steps int // pickle instructions run and values visited
	bytes int // inflated, or decoded into tensors
}

// maxSteps is enough for some 5,000 tensors.
const maxSteps = 200_000

func newAllowance(fileBytes int) *allowance {
	// Eight times the file leaves room for half-precision and tied weights.
	return &allowance{steps: maxSteps, bytes: 2 * min(4*fileBytes+1<<20, MaxBytes)}
}

func (a *allowance) step() error {
	if a.steps--; a.steps < 0 {
		return errors.New("the file has too many objects to be a model's weights")
	}
	return nil
}

func (a *allowance) take(count uint64) error {
	if count > uint64(a.bytes) {
		return damaged("it describes far more data than it holds")
	}
	a.bytes -= int(count)
	return nil
}
