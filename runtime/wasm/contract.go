package wasm

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tetratelabs/wazero/api"
)

// What a guest exports. Each returns an i32, and all but the first take one.
const (
	versionExport = "dugout_version"
	bufferExport  = "dugout_buffer"
	attachExport  = "dugout_attach"
	decideExport  = "dugout_decide"
)

func i32s(count int) []api.ValueType { return slices.Repeat([]api.ValueType{api.ValueTypeI32}, count) }

func (c *compiled) checkContract() error {
	code := c.code
	exports := code.ExportedFunctions()
	for i, name := range [...]string{versionExport, bufferExport, attachExport, decideExport} {
		export := exports[name]
		if export == nil {
			return fmt.Errorf("the module does not export %s: import Dugout's SDK and call sdk.Register from init, or see docs/wire-format.md", name)
		}
		if params := min(i, 1); !slices.Equal(export.ParamTypes(), i32s(params)) || !slices.Equal(export.ResultTypes(), i32s(1)) {
			return fmt.Errorf("the export %s must take %d i32 and return an i32: see docs/wire-format.md", name, params)
		}
	}
	if exports["_start"] != nil && exports["_initialize"] == nil {
		return errors.New("the module is a command, not a library: add -buildmode=c-shared to go build, or -mexec-model=reactor to clang")
	}
	if code.ExportedMemories()["memory"] == nil {
		return errors.New(`the module does not export its memory as "memory"`)
	}
	for _, imported := range code.ImportedFunctions() {
		from, name, _ := imported.Import()
		var offered api.FunctionDefinition
		if host := c.runtime.Module(from); host != nil {
			offered = host.ExportedFunctionDefinitions()[name]
		}
		if offered == nil {
			return fmt.Errorf("the module imports %.40q from %.40q, which the host does not offer: define it in the module, or see docs/wire-format.md for what it may import", name, from)
		}
		if !slices.Equal(imported.ParamTypes(), offered.ParamTypes()) || !slices.Equal(imported.ResultTypes(), offered.ResultTypes()) {
			return fmt.Errorf("the module imports %.40q from %.40q with the wrong signature: define it in the module, or see docs/wire-format.md", name, from)
		}
	}
	return nil
}
