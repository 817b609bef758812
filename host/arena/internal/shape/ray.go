package shape

// onSurface is how far outside a face a hit may be, so that no ray slips through a seam.
const onSurface = 0.5 * UU

// Patch is the part of the surface around one point, gathered once for several queries.
type Patch struct {
	mirror mirror
	count  int
	faces  [maxPatchFaces]uint16
}

// maxPatchFaces is more than any cell of the grid lists.
const maxPatchFaces = 192

// Gather keeps the faces that may be within MaxReach of centre.
func (p *Patch) Gather(centre vec) {
	p.mirror, p.count = mirrorOf(centre), 0
	centre = p.mirror.apply(centre)
	for _, i := range grid.around(centre) {
		if distance := faces[i].distance(centre); distance < MaxReach && distance > -MaxReach && p.count < maxPatchFaces {
			p.faces[p.count] = i
			p.count++
		}
	}
}

// Ray returns the first hit of a ray that lies wholly within the patch's reach.
func (p *Patch) Ray(origin, direction vec, length float32) (distance float32, normal vec, hit bool) {
	origin, direction = p.mirror.apply(origin), p.mirror.apply(direction)
	for i := range planes {
		closing := -planes[i].normal.Dot(direction)
		if height := planes[i].normal.Dot(origin) - planes[i].offset; height >= 0 && height < float32(length*closing) {
			length, normal, hit = height/closing, planes[i].normal, true
		}
	}
	for _, i := range p.faces[:p.count] {
		f := &faces[i]
		closing := -f.normal.Dot(direction)
		if height := f.distance(origin); height >= 0 && height < float32(length*closing) {
			if travel := height / closing; f.overshoot(origin.Add(direction.Scale(travel)), 0) <= onSurface {
				length, normal, hit = travel, f.normal, true
			}
		}
	}
	return length, p.mirror.apply(normal), hit
}

// longestRay is longer than the arena's diagonal.
const longestRay = 15000 * UU

// Ray returns the first hit of a ray of any length.
func Ray(origin, direction vec, length float32) (distance float32, normal vec, hit bool) {
	const stride, overlap = 1.9 * MaxReach, UU
	var patch Patch
	length = min(length, longestRay)
	for done := float32(0); done < length; done += stride {
		start := origin.Add(direction.Scale(done))
		patch.Gather(start.Add(direction.Scale(stride / 2)))
		if distance, normal, hit = patch.Ray(start, direction, min(stride+overlap, length-done)); hit {
			return done + distance, normal, true
		}
	}
	return 0, vec{}, false
}
