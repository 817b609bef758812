package game

// Recovery, abilities and brains reach the simulation only through the
// interfaces in this file. Dugout's arena implements them; so can another game.

// RayHit is where a ray met a surface.
type RayHit struct {
	Pos, Normal Vec3 // the normal points into free space
	Distance    float32
}

// Surfaces is the fixed shape of the arena.
type Surfaces interface {
	// CastRay returns the first floor, wall or ceiling within length of origin
	// along the unit vector direction. It ignores cars and the ball.
	CastRay(origin, direction Vec3, length float32) (RayHit, bool)
}

// BallSlice is the ball at one moment of a prediction.
type BallSlice struct{ Pos, Vel, AngVel Vec3 }

// BallPredictor says where the ball will go if no car touches it.
type BallPredictor interface {
	// PredictBall sets path[i] to the ball (i+1) × everyTicks ticks from now.
	PredictBall(everyTicks int, path []BallSlice)
}

// Bodies lets an ability move the cars and the ball between two ticks.
type Bodies interface {
	// PushCar sets a car's velocity and spin.
	PushCar(car int, vel, angVel Vec3)
	// PushBall sets the ball's velocity and spin, and ends a hold.
	PushBall(vel, angVel Vec3)
	// LiftSpeedLimit lets a car reach limit uu/s during the next tick only.
	LiftSpeedLimit(car int, limit float32)
	// HoldBall stops the ball where it is, for the given time or until a car
	// touches it. It then falls from rest. A time of 0 lets go at once.
	HoldBall(seconds float32)
}
