package game

import (
	"math"
	"testing"
)

func near(t *testing.T, what string, got, want Vec3) {
	t.Helper()
	if got.Distance(want) > 1e-3*(1+want.Length()) {
		t.Errorf("%s is %v; expected %v", what, got, want)
	}
}

func TestHandedness(t *testing.T) {
	car := Car{Rotation: FromAngles(0, math.Pi/2, 0)}
	near(t, "a point along +y", car.Local(Vec3{Y: 1000}), Vec3{X: 1000})
	near(t, "a point along −x", car.Local(Vec3{X: -1000}), Vec3{Y: 1000})
	near(t, "the steering angles", Vec3{X: car.SteerAngle(Vec3{Y: 1000}), Y: car.SteerAngle(Vec3{X: -1000})}, Vec3{Y: math.Pi / 2})
	near(t, "blue's own goal", Blue.OwnGoal(), Vec3{Y: -5120})
	near(t, "orange's target", Orange.TargetGoal(), Vec3{Y: -5120})
}

func TestAnglesRoundTrip(t *testing.T) {
	rand := Rand(1)
	for i := range 2000 {
		pitch := rand.Between(-1.57, 1.57)
		if i%100 == 0 {
			pitch = math.Pi / 2
		}
		want := FromAngles(pitch, rand.Between(-4, 4), rand.Between(-4, 4))
		got := FromAngles(want.Angles())
		near(t, "forward", got.Forward, want.Forward)
		near(t, "up", got.Up, want.Up)
		near(t, "forward × right", want.Forward.Cross(want.Right), want.Up)
	}
}

func TestOwnFunctionsAgreeWithMath(t *testing.T) {
	rand := Rand(2)
	for range 5000 {
		x, y := rand.Between(-20, 20), rand.Between(-20, 20)
		sin, cos := SinCos(x)
		for name, pair := range map[string][2]float64{
			"sin": {float64(sin), math.Sin(float64(x))}, "cos": {float64(cos), math.Cos(float64(x))},
			"atan2": {float64(Atan2(y, x)), math.Atan2(float64(y), float64(x))},
			"exp":   {float64(Exp(x)), math.Exp(float64(x))}, "log": {float64(Log(Abs(x))), math.Log(math.Abs(float64(x)))},
		} {
			if math.Abs(pair[0]-pair[1]) > 2e-6*(1+math.Abs(pair[1])) {
				t.Fatalf("%s of %v (%v) is %v; expected %v", name, x, y, pair[0], pair[1])
			}
		}
	}
}

func TestSanitized(t *testing.T) {
	wild := Controls{Throttle: float32(math.NaN()), Steer: 7, Pitch: float32(math.Inf(-1)), Yaw: 0.5, Ability: 200, Jump: true}
	if got := wild.Sanitized(); got != (Controls{Steer: 1, Pitch: -1, Yaw: 0.5, Jump: true}) {
		t.Errorf("got %+v", got)
	}
}
