package train

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/dugout-bots/dugout/abilities"
	"github.com/dugout-bots/dugout/plugins/homegrown"
	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/testdata/kit"
)

// A round of this has 160 steps.
const tiny = `network.hidden = [12, 8]
play = { cars = 10, episode_seconds = 4, teams = { 1v1 = 0.4, 2v1 = 0.6 } }
learning = { horizon = 16, minibatches = 2 }
matches.minutes = 0
`

func options(t *testing.T, recipe string, steps int64) Options {
	dir := t.TempDir()
	return Options{Out: filepath.Join(dir, "run"), RecipeFile: kit.Write(t, dir, "recipe.toml", recipe), Workers: 2, Steps: steps}
}

func train(ctx context.Context, o Options) (Status, error) {
	run, err := Open(o)
	if err != nil {
		return Status{}, err
	}
	defer run.Close()
	return run.Train(ctx)
}

func read(t *testing.T, path ...string) string {
	return string(kit.Must(os.ReadFile(filepath.Join(path...)))(t))
}

func contents(t *testing.T, dir string) (all string) {
	for _, entry := range kit.Must(os.ReadDir(dir))(t) {
		all += entry.Name() + read(t, dir, entry.Name())
	}
	return all
}

// rocket is a game's own ability.
type rocket struct{}

func init() {
	if err := abilities.Register(rocket{}); err != nil {
		panic(err)
	}
}

func (rocket) Name() string { return "rocket" }
func (rocket) Settings() abilities.Settings {
	return abilities.Settings{Range: 1, Strength: game.CarMaxSpeed, Duration: 0.5, Cooldown: 1}
}
func (rocket) Start(*abilities.Use) bool { return true }
func (rocket) Continue(use *abilities.Use) bool {
	use.PushCar(use.Seat, use.Car().Forward.Scale(game.CarMaxSpeed), game.Vec3{})
	return true
}

func TestAResumedRunEqualsAnUnbrokenOne(t *testing.T) {
	unbroken := options(t, tiny+"abilities.enabled = ['grapple', 'rocket']", 1600)
	kit.Must(train(t.Context(), unbroken))(t)

	broken := unbroken
	broken.Out = t.TempDir()
	ctx, interrupt := context.WithCancel(t.Context())
	broken.Progress = func(Status) { interrupt() }
	kit.Equal(t, "steps before the interruption", kit.Must(train(ctx, broken))(t).Steps, 160)
	broken.RecipeFile = "" // the run remembers it
	kit.Write(t, broken.Out, ".tmp-"+checkpointFile+"123", "half written when the run was killed")
	for _, broken.Steps = range []int64{800, 1600, 1600} {
		kit.Equal(t, "steps", kit.Must(train(t.Context(), broken))(t).Steps, broken.Steps)
	}
	kit.Equal(t, "the same policy", read(t, broken.Out, PolicyFile) == read(t, unbroken.Out, PolicyFile), true)
	kit.Equal(t, "files", len(kit.Must(os.ReadDir(broken.Out))(t)), 6)

	other := unbroken
	other.Out, other.Seed = t.TempDir(), new(uint64(2))
	kit.Must(train(t.Context(), other))(t)
	layers := func(o Options) string {
		return fmt.Sprint(kit.Must(homegrown.Decode([]byte(read(t, o.Out, PolicyFile))))(t).Layers)
	}
	kit.Equal(t, "the same weights from another seed", layers(other) == layers(unbroken), false)
}

func TestAResumedRunStartsFromTheSameGoals(t *testing.T) {
	const recipe = "play = { cars = 24, teams = { 1v0 = 1 }, starts = { near_ball = 1, before_goal = 1 } }\nlearning = { rate = 0.001, minibatches = 1 }\nmatches.minutes = 0"
	unbroken := options(t, recipe, 24*64*8)
	unbroken.From = homegrown.Shipped()
	kit.Must(train(t.Context(), unbroken))(t)
	broken := unbroken
	broken.Out, broken.Steps = t.TempDir(), 24*64*5
	kit.Must(train(t.Context(), broken))(t)
	stored := kit.Must(decodeCheckpoint([]byte(read(t, broken.Out, checkpointFile))))(t)
	kit.Within(t, "goals kept", len(stored.Goals[[2]int{1, 0}]), 5, 1000)
	kit.Within(t, "an episode that started from one", slices.IndexFunc(stored.Episodes, func(h history) bool { return h.Start != nil }), 0, 23)
	broken.Steps = unbroken.Steps
	kit.Must(train(t.Context(), broken))(t)
	kit.Equal(t, "the policy", brain.ContentHash([]byte(read(t, broken.Out, PolicyFile))), brain.ContentHash([]byte(read(t, unbroken.Out, PolicyFile))))
}

func TestEpisodesGoOnOnlyInTheSameGame(t *testing.T) {
	o := options(t, tiny, 160)
	kit.Must(train(t.Context(), o))(t)
	for change, goOn := range map[string]bool{tiny: true, "learning.rate = 0.001": true, "play.episode_seconds = 40": false} {
		o.RecipeFile = kit.Write(t, t.TempDir(), "r.toml", change)
		run := kit.Must(Open(o))(t)
		kit.Equal(t, "an episode goes on after "+change, len(run.trainer.episodes[0].Choices) > 0, goOn)
		run.Close()
	}
}

func rowsOf(t *testing.T, dir string) []Row {
	return kit.Must(decodeCheckpoint([]byte(read(t, dir, checkpointFile))))(t).Rows
}

const alone = `network.hidden = [32]
play = { cars = 64, episode_seconds = 4, teams = { 1v0 = 1 }, starts = { scattered = 1 } }
matches.minutes = 0
learning = { horizon = 32, minibatches = 8, rate = 0.05, gamma = 0.8 }
[rewards]
goal = 0
touch = 0
strike = 0
ball_progress = 0
goal_side = 0
boost = 0
`

func TestItLearnsToDriveAtTheBall(t *testing.T) {
	o := options(t, alone+"speed = 0\napproach = 15", 120_000)
	kit.Must(train(t.Context(), o))(t)
	rows := rowsOf(t, o.Out)
	kit.Within(t, "the first speed towards the ball, as a share of the top speed", rows[0].Reward, -0.2, 0.05)
	kit.Within(t, "the last", rows[len(rows)-1].Reward, 0.15, 1)
}

// rocketFirings trains with the rocket, whose trigger rule never fires it, and returns the last round's firings a minute.
func rocketFirings(t *testing.T, speedReward, imitation int) float64 {
	o := options(t, fmt.Sprintf("%sapproach = 0\nspeed = %d\n[firing]\nimitation = %d", alone, speedReward, imitation), 40_000)
	o.Abilities = []string{"rocket"}
	kit.Must(train(t.Context(), o))(t)
	rows := rowsOf(t, o.Out)
	return rows[len(rows)-1].FiringsPerMinute
}

func TestItLearnsWhetherAGamesOwnAbilityPays(t *testing.T) {
	kit.Within(t, "firings a minute when speed pays", rocketFirings(t, 15, 0), 30, 70)
	kit.Within(t, "and when it costs", rocketFirings(t, -15, 0), 0, 10)
}

func TestItLearnsFromTheTriggerRulesFirst(t *testing.T) {
	kit.Within(t, "firings a minute that pay, but are against the rule", rocketFirings(t, 15, 5), 0, 10)
}

func TestFiringSchedulesCountFromWhenAbilitiesCame(t *testing.T) {
	o := options(t, "learning.rate = 0.002\nfiring = { imitation = [[0, 4], [2, 0]], least_rate = [[0, 0.004], [2, 0]] }", 1)
	o.From = homegrown.Shipped()
	plain, _, err := o.begin()
	kit.OK(t, err)
	kit.Equal(t, "the rate without abilities", plain.settings().Rate, 0.002)

	o.Abilities = []string{"dash"}
	able, _, err := o.begin()
	kit.OK(t, err)
	kit.Equal(t, "at first", [2]float32{able.settings().Imitation, able.settings().Rate}, [2]float32{4, 0.004})

	able.policy.Steps += 1_500_000
	later, _, err := (&Options{From: kit.Must(able.snapshot().Encode())(t), Workers: 1}).begin()
	kit.OK(t, err)
	kit.Equal(t, "in a later run", [2]float32{later.settings().Imitation, later.settings().Rate}, [2]float32{1, 0.002})
}

func TestOtherPhysicsRaiseTheRateForAWhile(t *testing.T) {
	const recipe = "learning.rate = 0.002\nadapting.least_rate = [[0, 0.004], [2, 0]]\n"
	begin := func(from []byte, physics string) *trainer {
		o := options(t, recipe+physics, 1)
		o.From = from
		begun, _, err := o.begin()
		kit.OK(t, err)
		return begun
	}
	kit.Equal(t, "the rate in the same physics", begin(homegrown.Shipped(), "physics.gravity = 650").settings().Rate, 0.002)
	adapting := begin(homegrown.Shipped(), "physics.gravity = 325")
	kit.Equal(t, "in others", adapting.settings().Rate, 0.004)

	adapting.policy.Steps += 500_000
	adapted := kit.Must(adapting.snapshot().Encode())(t)
	kit.Equal(t, "in a later run", begin(adapted, "physics.gravity = 325").settings().Rate, 0.003)
	kit.Equal(t, "back in the standard game", begin(adapted, "physics.gravity = 650").settings().Rate, 0.004)
}

func TestFromGoesOnWithTheBrainsRecipeAndSteps(t *testing.T) {
	first := options(t, tiny, 320)
	kit.Must(train(t.Context(), first))(t)
	var played []int64
	second := options(t, "matches = { every_steps = 300, minutes = 0.1 }", 480)
	second.From, second.Abilities = []byte(read(t, first.Out, PolicyFile)), []string{"Freeze", "dash"}
	second.Played = func(steps int64, _ Scores, _ bool) { played = append(played, steps) }
	kit.Equal(t, "the run's steps", kit.Must(train(t.Context(), second))(t).Steps, 480)
	policy := kit.Must(homegrown.Decode([]byte(read(t, second.Out, PolicyFile))))(t)
	kit.Equal(t, "the brain", fmt.Sprint(policy.Steps, policy.Abilities, len(policy.Layers[0].Bias)), "800 [freeze dash] 12")
	kit.Equal(t, "matches", fmt.Sprint(played), "[320 480]")
	kit.Must(homegrown.Decode([]byte(read(t, second.Out, bestFile))))(t)
	kit.Equal(t, "lines of the table", strings.Count(read(t, second.Out, tableFile), "\n"), 4)
	kit.Equal(t, "a curve on the page", strings.Contains(read(t, second.Out, PageFile), "Timeline: entropy"), true)
}

func TestAPolicyRecordsThePhysicsThatItWasTrainedIn(t *testing.T) {
	o := options(t, tiny+"physics = { gravity = 325, hitbox = 'plank' }", 160)
	kit.Must(train(t.Context(), o))(t)
	later, _, err := (&Options{From: []byte(read(t, o.Out, PolicyFile)), Workers: 1}).begin()
	kit.OK(t, err)
	kit.Equal(t, "a later run's arena", fmt.Sprint(later.episodes[0].world.Physics().Changes()), `[gravity = 325 hitbox = "plank"]`)
}

func TestMistakesInARecipeAreNamed(t *testing.T) {
	for recipe, want := range map[string]string{
		"[learning]\nrat = 1":                       `line 2: unknown key "rat"`,
		"[rewards]\ngoals = 1":                      `line 2: unknown reward "goals"`,
		"[network]\nhidden = [256, 0]":              "line 2: network.hidden has 0: expected 1 to 1024",
		"network.hidden = [100000000]":              "expected 1 to 1024",
		"network.hidden = []":                       "lists 0 layers",
		"play.teams.5v5 = 1":                        `line-up "5v5"`,
		"play.teams.1v1 = 0":                        "no line-up a share",
		"play.starts.corner = 1":                    `unknown start "corner"`,
		"play.cars = 16000\nlearning.horizon=900":   "learning.horizon has 900: expected 2 to 65",
		"learning.rate = nan":                       "learning.rate has NaN",
		"learning.rate = [[5, 1], [2, 1]]":          "in rising order",
		"rewards.boost = [[0, 1], [10_000_000, 0]]": "rewards.boost has a point at 10000000, but a schedule counts millions of steps: write 10",
		"physics.gravity = -1":                      "physics.gravity = -1: expected 0 to",
		"learning.sample_share = 0":                 "expected 0.01 to 1",
		"steps = 0":                                 "whole number of steps",
		"abilities.enabled = ['hook']":              `unknown ability "hook"`,
	} {
		o := options(t, recipe, 1)
		_, err := Open(o)
		kit.Refused(t, err, want)
		_, err = os.Stat(o.Out)
		kit.Equal(t, "no folder is made", os.IsNotExist(err), true)
	}
}

func TestARefusalOverwritesNothing(t *testing.T) {
	o := options(t, tiny, 160)
	kit.Must(train(t.Context(), o))(t)
	refused := func(change func(*Options), phrases ...string) {
		t.Helper()
		changed := o
		change(&changed)
		before := contents(t, changed.Out)
		_, err := Open(changed)
		kit.Refused(t, err, phrases...)
		kit.Equal(t, "the folder is as it was", contents(t, changed.Out) == before, true)
	}
	refused(func(o *Options) { o.RecipeFile = kit.Write(t, t.TempDir(), "r.toml", "network.hidden = [9]") }, "another shape", "[12 8]", "[9]")
	refused(func(o *Options) { o.Abilities = []string{"dash"} }, "has the abilities [], not [dash]")
	refused(func(o *Options) { o.Seed = new(uint64(5)) }, "has the seed 1")
	refused(func(o *Options) { o.From = homegrown.Shipped() }, "did not start from")
	refused(func(o *Options) { o.Out, o.From = t.TempDir(), homegrown.Shipped() }, "--from names has another shape")
	refused(func(o *Options) { o.Out = filepath.Dir(kit.Write(t, t.TempDir(), PolicyFile, "mine")) }, "holds policy.safetensors and no training run")

	running := kit.Must(Open(o))(t)
	refused(func(*Options) {}, "another run is training")
	running.Close()

	good := read(t, o.Out, checkpointFile)
	for damaged, want := range map[string]string{
		good[:len(good)/2]: "damaged", good[:len(good)-99] + "x" + good[len(good)-98:]: "damaged",
		strings.Replace(good, "run 2\n", "run 3\n", 1): `version "3"`, "": "not a checkpoint",
	} {
		kit.Write(t, o.Out, checkpointFile, damaged)
		refused(func(*Options) {}, want)
	}
}

func TestAFailureKeepsTheLastGoodCheckpoint(t *testing.T) {
	o := options(t, tiny, 160)
	kit.Must(train(t.Context(), o))(t)
	good := fmt.Sprint(kit.Must(homegrown.Decode([]byte(read(t, o.Out, PolicyFile))))(t).Layers)

	o.Steps, o.RecipeFile = 1600, kit.Write(t, t.TempDir(), "r.toml", "rewards.speed = 3e38\nrewards.approach = 3e38")
	_, err := train(t.Context(), o)
	kit.Refused(t, err, "not finite")
	kit.Equal(t, "the weights", fmt.Sprint(kit.Must(homegrown.Decode([]byte(read(t, o.Out, PolicyFile))))(t).Layers), good)

	// With its folder gone, a run can write no more than on a full disk.
	moved := o.Out + "-moved"
	o.RecipeFile = kit.Write(t, t.TempDir(), "r.toml", "rewards.speed = 0\nrewards.approach = 1")
	o.Steps, o.Progress = 320, func(Status) { kit.OK(t, os.Rename(o.Out, moved)) }
	_, err = train(t.Context(), o)
	kit.Refused(t, err, "saving", checkpointFile)
	run := kit.Must(Open(Options{Out: moved, Workers: 1}))(t)
	defer run.Close()
	kit.Equal(t, "the steps kept", run.Steps(), 160)
}

func TestOnlyTheCheckpointMustBeWritten(t *testing.T) {
	o := options(t, tiny, 160)
	kit.Must(train(t.Context(), o))(t)
	block := func(name string) {
		kit.OK(t, os.Remove(filepath.Join(o.Out, name)))
		kit.OK(t, os.Mkdir(filepath.Join(o.Out, name), 0o777))
	}
	block(tableFile)
	var warnings []error
	o.Steps, o.Warn = 480, func(stale error) { warnings = append(warnings, stale) }
	kit.Equal(t, "steps", kit.Must(train(t.Context(), o))(t).Steps, 480)
	kit.Equal(t, "warnings", len(warnings), 1)
	kit.Refused(t, warnings[0], tableFile)

	// A run goes to its end without its policy's file too, but is then no success.
	block(PolicyFile)
	o.Steps = 800
	status, err := train(t.Context(), o)
	kit.Equal(t, "steps", status.Steps, 800)
	kit.Refused(t, err, PolicyFile)
}

func TestARecipeThatWouldNotFitInMemoryIsRefused(t *testing.T) {
	defer func(was []memlimit.Provider) { memoryLimits = was }(memoryLimits)
	memoryLimits = []memlimit.Provider{memlimit.Limit(1e9)}
	o := options(t, "network.hidden = [1024, 1024]", 1)
	o.Workers = 256
	_, err := Open(o)
	kit.Refused(t, err, "needs about", "256 workers", "room for 1.0")
	kit.Must(Open(options(t, "", 1)))(t).Close()
}

func TestARunOfEveryVersionResumes(t *testing.T) {
	for _, name := range []string{"version1.dugout-run", "version2.dugout-run"} {
		o := Options{Out: t.TempDir(), Workers: 1, Steps: 480}
		kit.Write(t, o.Out, checkpointFile, read(t, "testdata", name))
		stored := kit.Must(homegrown.Decode(kit.Must(decodeCheckpoint([]byte(read(t, o.Out, checkpointFile))))(t).Policy))(t)
		run := kit.Must(Open(o))(t)
		kit.Equal(t, name, fmt.Sprint(run.Steps(), run.trainer.policy.Abilities, len(run.saved.Rows)), "320 [grapple] 2")
		kit.Equal(t, "the weights", fmt.Sprint(run.trainer.snapshot().Layers), fmt.Sprint(stored.Layers))
		kit.Within(t, "choices of an episode that goes on", len(run.trainer.episodes[0].Choices), 1, 1000)
		kit.Equal(t, "steps", kit.Must(run.Train(t.Context()))(t).Steps, 480)
		kit.Within(t, "the change of a weight", game.Abs(run.trainer.snapshot().Layers[0].Weights[0]-stored.Layers[0].Weights[0]), 1e-9, 0.1)
		run.Close()
	}
}

func TestTheDefaultRecipeMadeTheShippedBrain(t *testing.T) {
	recipe, shipped := kit.Must(parseRecipe(DefaultRecipe))(t), kit.Must(homegrown.Decode(homegrown.Shipped()))(t)
	kit.Equal(t, "the recipe", shipped.Recipe, kit.Must(recipe.encode())(t))
}

func TestLineUpsFollowTheirSchedules(t *testing.T) {
	run := kit.Must(Open(options(t, "play = { cars = 12, teams = { 1v1 = [[1, 1], [2, 0]], 3v3 = [[1, 0], [2, 1]] } }", 1)))(t)
	defer run.Close()
	kit.Equal(t, "arenas at first", len(run.trainer.episodes), 6)
	run.trainer.policy.Steps = 2e6 - 1
	_, _, err := run.trainer.round()
	kit.OK(t, err)
	kit.Equal(t, "arenas after two million steps", len(run.trainer.episodes), 2)
}

func TestASchedule(t *testing.T) {
	s := Schedule{{1, 10}, {3, 20}, {4, 0}}
	for steps, want := range map[int64]float32{0: 10, 2e6: 15, 3e6: 20, 3.5e6: 10, 9e6: 0} {
		kit.Equal(t, fmt.Sprint("the value at ", steps), s.at(steps), want)
	}
}

// BenchmarkRound is the default recipe on one worker, from the shipped brain.
func BenchmarkRound(b *testing.B) {
	trainer, _, err := (&Options{From: homegrown.Shipped(), Workers: 1}).begin()
	kit.OK(b, err)
	for b.Loop() {
		_, _, err := trainer.round()
		kit.OK(b, err)
	}
	b.ReportMetric(float64(b.N*len(trainer.samples))/b.Elapsed().Seconds(), "steps/s")
}
