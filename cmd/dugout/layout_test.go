package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/dugout-bots/dugout/runtime/testdata/kit"
)

const module = "github.com/dugout-bots/dugout/"

func goTool(t *testing.T, env []string, args ...string) string {
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir, cmd.Env = kit.Root(), append(os.Environ(), env...)
	return kit.Run(t, cmd)
}

// layers lists the folders from the bottom up. A package belongs to the longest that holds it. It may
// import that folder, and those of lower layers.
var layers = [][]string{
	{"runtime/game"},
	{"runtime/text"},
	{"runtime/brain"},
	{"abilities", "recovery", "smoothing"},
	{"runtime"},
	{"plugins"},
	{"plugins/ladder"},
	{"plugins/catalog", "plugins/sdk"},
	{"plugins/specs"},
	{"plugins/bots"},
	{"host/arena", "host/internal", "examples/embed", "examples/gobot"},
	{"host/match"},
	{"host/measure"},
	{"host/replay", "host/protocols/rlbot"},
	{"host/config"},
	{"host/serve/rollout", "host/protocols/drive"},
	{"host/roster"},
	{"host/runner"},
	{"host/lab"},
	{"host/train", "host/serve/access", "host/serve/costs", "host/serve/internal", "host/serve/store"},
	{"host/serve/lobby"},
	{"host/lab/bench", "host/protocols/gamebots"},
	{"host/lab/plugintools", "host/serve"},
	{"cmd"},
	{"docs", "examples"},
}

func layerOf(pkg string) (layer int, folder string) {
	for i, folders := range layers {
		for _, candidate := range folders {
			if strings.HasPrefix(pkg+"/", candidate+"/") && len(candidate) > len(folder) {
				layer, folder = i, candidate
			}
		}
	}
	return layer, folder
}

func TestImportsRunOneWay(t *testing.T) {
	for line := range strings.Lines(goTool(t, nil, "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")) {
		paths := strings.Fields(line)
		pkg := strings.TrimPrefix(paths[0], module)
		layer, folder := layerOf(pkg)
		if folder == "" {
			t.Errorf("%s is in no layer", pkg)
		}
		for _, imported := range paths[1:] {
			ours, isOurs := strings.CutPrefix(imported, module)
			if below, other := layerOf(ours); isOurs && other != folder && below >= layer {
				t.Errorf("%s imports %s, which is not in a lower layer", pkg, ours)
			}
		}
	}
}

// deterministic is the code that a match's hash depends on.
var deterministic = []string{
	"./abilities/...", "./recovery/...", "./smoothing/...", "./plugins/...", "./host/arena/...", "./host/match/...",
	"./runtime/game/...", "./runtime/brain/...", "./runtime/kickoff/...", "./runtime/pitch/...", "./runtime/seats/...",
}

// A compiler may fuse x*y+z into one instruction, which rounds differently. arm64 does so wherever it can,
// and the program's profile has it inline more, which brings more products and sums together.
func TestNoFusedMultiplyAdd(t *testing.T) {
	listing := goTool(t, []string{"GOARCH=arm64", "GOOS=linux"}, append([]string{"build", "-pgo=cmd/dugout/default.pgo", "-gcflags=-S"}, deterministic...)...)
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
		for _, call := range regexp.MustCompile(`\bmath\.\w+\(`).FindAll(kit.Read(t, strings.TrimSpace(file)), -1) {
			if !exact.Match(call) {
				t.Errorf("%s calls %s: use package game's own", strings.TrimSpace(file), call)
			}
		}
	}
}
