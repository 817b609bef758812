package process

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"runtime"
)

// checkExecutable returns, as the rest of a sentence about the file, why it cannot run here.
func checkExecutable(file io.ReaderAt, mode fs.FileMode) error {
	head := make([]byte, 4)
	_, _ = file.ReadAt(head, 0) // a shorter file matches nothing
	system := ""
	switch {
	case bytes.Equal(head, []byte("\x00asm")):
		return errors.New("is a WebAssembly module: give it a name that ends in .wasm")
	case bytes.Equal(head, []byte(elf.ELFMAG)):
		if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
			system = "Linux"
		} else if err := checkELF(file); err != nil {
			return err
		}
	case bytes.HasPrefix(head, []byte("MZ")):
		if runtime.GOOS != "windows" {
			system = "Windows"
		}
	case bytes.HasSuffix(head, []byte{0xfa, 0xed, 0xfe}), bytes.Equal(head, []byte{0xca, 0xfe, 0xba, 0xbe}):
		if runtime.GOOS != "darwin" {
			system = "macOS"
		}
	case !bytes.HasPrefix(head, []byte("#!")):
		return errors.New("is not a plugin: expected an executable, a .wasm module or an RLBot bot's .toml; `dugout plugin new` starts one")
	}
	if system != "" {
		return builtFor(system)
	}
	if runtime.GOOS != "windows" && mode&0o111 == 0 {
		return errors.New("is not marked executable: run chmod +x on it")
	}
	return nil
}

func builtFor(platform string) error {
	return fmt.Errorf("is built for another platform (%s): rebuild it with GOOS=%s GOARCH=%s", platform, runtime.GOOS, runtime.GOARCH)
}

var errTruncated = errors.New("is a truncated or damaged executable: build it again")

func checkELF(file io.ReaderAt) error {
	binary, err := elf.NewFile(file)
	if err != nil {
		return errTruncated
	}
	for _, section := range binary.Sections { // half a file may still run
		if end := int64(section.Offset + section.FileSize); section.Type != elf.SHT_NOBITS && end > 0 {
			if _, err := file.ReadAt(make([]byte, 1), end-1); err != nil {
				return errTruncated
			}
		}
	}
	if want, known := map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64}[runtime.GOARCH]; known && binary.Machine != want {
		return builtFor(binary.Machine.String())
	}
	return nil
}
