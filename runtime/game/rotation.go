package game

// Rotation is a body's attitude, as its three unit axes in the world's frame.
type Rotation struct{ Forward, Right, Up Vec3 }

// FromAngles returns the attitude with the given pitch (nose up is positive),
// yaw (0 along +x, growing towards +y) and roll (right side down is positive).
func FromAngles(pitch, yaw, roll float32) Rotation {
	sinPitch, cosPitch := SinCos(pitch)
	sinYaw, cosYaw := SinCos(yaw)
	sinRoll, cosRoll := SinCos(roll)
	heading := Vec3{X: cosYaw, Y: sinYaw}
	levelRight := Vec3{X: -sinYaw, Y: cosYaw}
	unrolledUp := heading.Scale(-sinPitch).Add(Vec3{Z: cosPitch})
	return Rotation{
		Forward: heading.Scale(cosPitch).Add(Vec3{Z: sinPitch}),
		Right:   levelRight.Scale(cosRoll).Sub(unrolledUp.Scale(sinRoll)),
		Up:      unrolledUp.Scale(cosRoll).Add(levelRight.Scale(sinRoll)),
	}
}

// Angles is the inverse of FromAngles: pitch within ±π/2, yaw and roll within
// ±π. With the nose vertical, yaw and roll are one turn, reported as yaw.
func (r Rotation) Angles() (pitch, yaw, roll float32) {
	level := r.Forward.Flat().Length()
	pitch = Atan2(r.Forward.Z, level)
	if level < 1e-4 {
		return pitch, Atan2(-r.Right.X, r.Right.Y), 0
	}
	return pitch, Atan2(r.Forward.Y, r.Forward.X), Atan2(-r.Right.Z, r.Up.Z)
}

// ToLocal returns a world direction as its forward (X), right (Y) and up (Z) parts.
func (r *Rotation) ToLocal(direction Vec3) Vec3 {
	return Vec3{r.Forward.Dot(direction), r.Right.Dot(direction), r.Up.Dot(direction)}
}

// ToWorld is the inverse of ToLocal.
func (r *Rotation) ToWorld(local Vec3) Vec3 {
	return Vec3{ // written out, so that it is small enough to inline
		float32(r.Forward.X*local.X) + float32(r.Right.X*local.Y) + float32(r.Up.X*local.Z),
		float32(r.Forward.Y*local.X) + float32(r.Right.Y*local.Y) + float32(r.Up.Y*local.Z),
		float32(r.Forward.Z*local.X) + float32(r.Right.Z*local.Y) + float32(r.Up.Z*local.Z),
	}
}
