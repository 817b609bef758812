package tomlfile_test

import (
	"strings"
	"testing"

	"github.com/dugout-bots/dugout/runtime/testdata/kit"
	"github.com/dugout-bots/dugout/runtime/text/tomlfile"
)

func TestHugeKeysAreRefused(t *testing.T) {
	many := func(part string) string { return strings.Repeat(part, 20_000) }
	for _, content := range []string{
		many("a.") + "a = 1", many(`"a" . `) + "a = 1", "[" + many("a.") + "a]", "[[" + many("a.") + "a]]", "a = {" + many("a.") + "a = 1}",
		"a = " + many("{a = "), "a = " + many("["), "a = " + many("[{a = "), "[" + many("a") + "]", "s = '''\"#''' \n" + many("a.") + "a = 1",
	} {
		_, err := tomlfile.Read(kit.Write(t, t.TempDir(), "big.toml", "# first\n"+content))
		kit.Refused(t, err, "big.toml, line ", "at most 16 parts and 256 bytes")
	}
}

func TestLongValuesAreNotKeys(t *testing.T) {
	noise := strings.Repeat("a.[{=", 100)
	content := strings.ReplaceAll(`# NOISE
basic = "\"NOISE" # NOISE
literal = 'NOISE\'
long = """
NOISE \""" ""NOISE"""""
raw = '''
NOISE'''
numbers = [`+strings.Repeat("[1.5, {a.b = 2.5}], # NOISE\n", 50)+`]
`+strings.Repeat("[[lobby]]\n[lobby.abilities.grapple]\nrange = 1.5\n", 50), "NOISE", noise)
	var into struct{ Literal string }
	kit.OK(t, tomlfile.DecodeKnown(kit.Must(tomlfile.Read(kit.Write(t, t.TempDir(), "a.toml", content)))(t), &into))
	kit.Equal(t, "a value", into.Literal, noise+`\`)
}
