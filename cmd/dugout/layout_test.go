package main

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dugout-bots/dugout/runtime/testdata/kit"
)

const module = "github.com/dugout-bots/dugout/"

func under(pkg string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return pkg == prefix || strings.HasPrefix(pkg, prefix+"/") })
}

func goTool(t *testing.T, env []string, args ...string) string {
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir, cmd.Env = kit.Root(), append(os.Environ(), env...)
	return kit.Run(t, cmd)
}

func TestImportsRunOneWay(t *testing.T) {
	allowed := func(pkg string) []string {
		vocabulary := []string{"runtime/game", "runtime/text"}
		switch {
		case under(pkg, "runtime/game"):
			return nil
		case under(pkg, "abilities", "recovery", "smoothing", "runtime/brain", "runtime/text"):
			return append(vocabulary, "runtime/brain")
		case under(pkg, "runtime"):
			return []string{"runtime", "abilities", "recovery", "smoothing"}
		case under(pkg, "plugins", "examples/embed"):
			return []string{"plugins", "runtime", "abilities", "recovery", "smoothing"}
		}
		if under(pkg, "cmd", "examples/ability") {
			return []string{"cmd", "host", "plugins", "runtime", "abilities"}
		}
		return []string{"host", "plugins", "runtime", "abilities", "recovery", "smoothing"}
	}
	for line := range strings.Lines(goTool(t, nil, "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")) {
		paths := strings.Fields(line)
		pkg := strings.TrimPrefix(paths[0], module)
		for _, imported := range paths[1:] {
			if ours, ok := strings.CutPrefix(imported, module); ok && !under(ours, allowed(pkg)...) {
				t.Errorf("%s imports %s", pkg, ours)
			}
		}
	}
}

// deterministic is the code that a match's hash depends on.
var deterministic = []string{
	"./abilities/...", "./recovery/...", "./smoothing/...", "./plugins/...", "./host/arena/...", "./host/match/...",
	"./runtime/game/...", "./runtime/brain/...", "./runtime/kickoff/...", "./runtime/pitch/...", "./runtime/seats/...",
}

// A compiler may fuse x*y+z into one instruction, which rounds differently. arm64 does so wherever it can.
func TestNoFusedMultiplyAdd(t *testing.T) {
	listing := goTool(t, []string{"GOARCH=arm64", "GOOS=linux"}, append([]string{"build", "-gcflags=-S"}, deterministic...)...)
	kit.Equal(t, "the listing has multiplications", strings.Contains(listing, "FMULS"), true)
	for _, found := range regexp.MustCompile(`\(\S+\)\s+V?FN?M(ADD|SUB|LA|LS)[SD]?\b`).FindAllString(listing, -1) {
		t.Errorf("%s: wrap the product in float32()", found)
	}
}

// The rest of package math differs between CPUs in its last bits.
func TestOnlyExactFunctionsOfMath(t *testing.T) {
	exact := regexp.MustCompile(`^math\.(Sqrt|Abs|Ceil|Floor|Round|Trunc|Copysign|Inf|IsInf|IsNaN|NaN|Signbit|Frexp|Ldexp|Float(32|64)(from)?bits)\($`)
	files := goTool(t, nil, append([]string{"list", "-f", `{{$dir := .Dir}}{{range .GoFiles}}{{$dir}}/{{.}}{{"\n"}}{{end}}`}, deterministic...)...)
	for file := range strings.Lines(files) {
		for _, call := range regexp.MustCompile(`\bmath\.\w+\(`).FindAll(kit.Must(os.ReadFile(strings.TrimSpace(file)))(t), -1) {
			if !exact.Match(call) {
				t.Errorf("%s calls %s: use package game's own", strings.TrimSpace(file), call)
			}
		}
	}
}
