package game

// Vec3 is a point or a direction.
type Vec3 struct{ X, Y, Z float32 }

// Add returns v + w.
func (v Vec3) Add(w Vec3) Vec3 { return Vec3{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v − w.
func (v Vec3) Sub(w Vec3) Vec3 { return Vec3{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Scale returns v × factor.
func (v Vec3) Scale(factor float32) Vec3 {
	return Vec3{float32(v.X * factor), float32(v.Y * factor), float32(v.Z * factor)}
}

// Dot returns the scalar product.
func (v Vec3) Dot(w Vec3) float32 {
	return float32(v.X*w.X) + float32(v.Y*w.Y) + float32(v.Z*w.Z)
}

// Cross returns the vector product.
func (v Vec3) Cross(w Vec3) Vec3 {
	return Vec3{
		float32(v.Y*w.Z) - float32(v.Z*w.Y),
		float32(v.Z*w.X) - float32(v.X*w.Z),
		float32(v.X*w.Y) - float32(v.Y*w.X),
	}
}

// Length returns the magnitude of v.
func (v Vec3) Length() float32 { return Sqrt(v.Dot(v)) }

// Distance returns the length of v − w.
func (v Vec3) Distance(w Vec3) float32 { return v.Sub(w).Length() }

// Flat returns v as seen from above, with z = 0.
func (v Vec3) Flat() Vec3 { return Vec3{X: v.X, Y: v.Y} }

// Unit returns v scaled to length 1, or the zero vector if v has no direction.
func (v Vec3) Unit() Vec3 {
	length := v.Length()
	if length < 1e-12 {
		return Vec3{}
	}
	return v.Scale(1 / length)
}

// Limit shortens v to at most maxLength and keeps its direction.
func (v Vec3) Limit(maxLength float32) Vec3 {
	if squared := v.Dot(v); squared > float32(maxLength*maxLength) {
		return v.Scale(maxLength / Sqrt(squared))
	}
	return v
}

// IsFinite reports whether no component is NaN or infinite.
func (v Vec3) IsFinite() bool { return IsFinite(v.X) && IsFinite(v.Y) && IsFinite(v.Z) }
