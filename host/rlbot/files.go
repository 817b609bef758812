package rlbot

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/text"
	"github.com/dugout-bots/dugout/runtime/text/tomlfile"
)

// ReadAgent reads a bot.toml or a script's.
func ReadAgent(path string) (Agent, error) {
	file, err := tomlfile.Read(path)
	if err != nil {
		return Agent{}, err
	}
	var written struct {
		Settings struct {
			Name         string            `toml:"name"`
			ID           string            `toml:"agent_id"`
			RootDir      string            `toml:"root_dir"`
			Command      string            `toml:"run_command"`
			LinuxCommand string            `toml:"run_command_linux"`
			Hivemind     bool              `toml:"hivemind"`
			Environment  map[string]string `toml:"environment"`
		} `toml:"settings"`
	}
	if err := tomlfile.DecodeKnown(file, &written); err != nil {
		return Agent{}, err
	}
	s := written.Settings
	content, _ := os.ReadFile(path) // it has just been read
	a := Agent{
		Name: cmp.Or(s.Name, s.ID), ID: strings.TrimSpace(s.ID), RootDir: relative(filepath.Dir(path), s.RootDir), Command: s.Command,
		Version: brain.ContentHash(content), hivemind: s.Hivemind, autoStart: true,
	}
	if runtime.GOOS != "windows" {
		a.Command = cmp.Or(s.LinuxCommand, s.Command)
	}
	for _, key := range slices.Sorted(maps.Keys(s.Environment)) {
		a.env = append(a.env, key+"="+s.Environment[key])
	}
	if a.ID == "" {
		return a, file.At(errors.New("an RLBot bot needs agent_id under [settings]"), "settings")
	}
	return a, a.check(true)
}

// relative also takes the backslashes of a file written on Windows.
func relative(dir, path string) string {
	if path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/")); !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

// word is a value that may be a name, a number or a boolean.
type word string

func (w *word) UnmarshalTOML(value any) error {
	*w = word(strings.TrimSpace(fmt.Sprint(value)))
	return nil
}

// among returns the word's place in names, in any letter case, or its number.
func (w word) among(what string, names ...string) (byte, error) {
	for i, name := range names {
		if w == "" || strings.EqualFold(string(w), name) || string(w) == fmt.Sprint(i) {
			return byte(i), nil
		}
	}
	return 0, text.Unknown(what, string(w), names)
}

type entryFile struct {
	Team      word   `toml:"team"`
	Type      word   `toml:"type"`
	Skill     word   `toml:"skill"`
	File      string `toml:"config_file"`
	Name      string `toml:"name"`
	AutoStart *bool  `toml:"auto_start"`
}

type matchFile struct {
	RLBot struct {
		AutoStart bool `toml:"auto_start_agents"`
		Wait      bool `toml:"wait_for_agents"`
	} `toml:"rlbot"`
	Match struct {
		Mode         word `toml:"game_mode"`
		Instant      bool `toml:"start_without_countdown"`
		Rendering    word `toml:"enable_rendering"`
		StateSetting bool `toml:"enable_state_setting"`
		Redo         word `toml:"existing_match_behavior"`
	} `toml:"match"`
	Cars     []entryFile     `toml:"cars"`
	Scripts  []entryFile     `toml:"scripts"`
	Mutators map[string]word `toml:"mutators"`
}

// IsMatchFile reports whether a file is an RLBot match.toml.
func IsMatchFile(file tomlfile.File) bool {
	var written struct {
		Cars []struct{} `toml:"cars"`
	}
	return tomlfile.DecodeKnown(file, &written) == nil && written.Cars != nil
}

// ReadMatch reads a match.toml that is in dir.
func ReadMatch(file tomlfile.File, dir string) (*Match, error) {
	var written matchFile
	written.RLBot.AutoStart, written.RLBot.Wait, written.Match.StateSetting = true, true, true
	if err := tomlfile.DecodeKnown(file, &written); err != nil {
		return nil, err
	}
	m := &Match{InstantStart: written.Match.Instant, wait: written.RLBot.Wait, stateSetting: written.Match.StateSetting}
	if key, err := written.readRules(m); err != nil {
		return nil, file.At(err, key...)
	}
	for _, car := range written.Cars {
		player, err := car.player(dir, written.RLBot.AutoStart)
		if err != nil {
			return nil, file.At(err, "cars")
		}
		m.Players = append(m.Players, player)
	}
	for _, script := range written.Scripts {
		agent, err := script.agent(dir, written.RLBot.AutoStart)
		if err != nil {
			return nil, file.At(err, "scripts")
		}
		m.scripts = append(m.scripts, agent)
	}
	if err := m.settle(); err != nil {
		return nil, file.At(err)
	}
	return m, nil
}

func (f *matchFile) readRules(m *Match) (key []string, err error) {
	if !strings.EqualFold(string(f.Match.Mode), "Soccer") {
		if m.mode, err = f.Match.Mode.among("game mode", modeNames...); err != nil {
			return []string{"match", "game_mode"}, err
		}
	}
	if m.rendering, err = f.Match.Rendering.among("", "false", "true"); err != nil {
		if m.rendering, err = f.Match.Rendering.among("rendering", "OffByDefault", "OnByDefault", "AlwaysOff"); err != nil {
			return []string{"match", "enable_rendering"}, err
		}
	}
	if m.redo, err = f.Match.Redo.among("behaviour", "Restart", "ContinueAndSpawn", "RestartIfDifferent"); err != nil {
		return []string{"match", "existing_match_behavior"}, err
	}
	for slot, names := range mutatorNames {
		switch value := f.Mutators[names[0]]; {
		case slot == audioMutator || value == "" || value == "0":
		case slices.ContainsFunc(append([]string{"Default"}, names[1:]...), func(name string) bool { return strings.EqualFold(name, string(value)) }):
		case slot == lengthMutator:
			m.mutators[slot], err = value.among("match length", lengthNames...)
		case slot == scoreMutator:
			m.mutators[slot], err = value.among("max score", scoreNames...)
		default:
			err = notSimulated(fmt.Sprintf("%s = %q", names[0], value))
		}
		if err != nil {
			return []string{"mutators", names[0]}, err
		}
	}
	return nil, nil
}

func (e *entryFile) agent(dir string, autoStart bool) (Agent, error) {
	a, err := ReadAgent(relative(dir, e.File))
	a.Name, a.autoStart = cmp.Or(e.Name, a.Name), autoStart && (e.AutoStart == nil || *e.AutoStart)
	return a, err
}

func (e *entryFile) player(dir string, autoStart bool) (p Player, err error) {
	team, teamErr := e.Team.among("team", "blue", "orange")
	kind, kindErr := e.Type.among("car type", "rlbot", "psyonix", "human")
	skill, skillErr := cmp.Or(e.Skill, "AllStar").among("skill", "Beginner", "Rookie", "Pro", "AllStar")
	p = Player{Agent: Agent{Name: e.Name}, Team: game.Team(team), Kind: [...]Kind{Custom, Psyonix, Human}[kind], skill: skill}
	if p.Kind == Custom && e.File == "" {
		p.Kind = Psyonix
	}
	if p.Kind == Custom {
		p.Agent, err = e.agent(dir, autoStart)
	}
	return p, errors.Join(teamErr, kindErr, skillErr, err)
}
