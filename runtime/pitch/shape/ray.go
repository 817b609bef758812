package shape

import "github.com/dugout-bots/dugout/runtime/game"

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

// Cast is a ray. A hit shortens it.
type Cast struct {
	Origin, Normal vec
	Length         float32
	Hit            bool
}

// Rays finds the first hits of parallel rays that lie wholly within the patch's reach. It spoils their origins.
func (p *Patch) Rays(direction vec, rays []Cast) {
	direction = p.mirror.apply(direction)
	for r := range rays {
		rays[r].Origin = p.mirror.apply(rays[r].Origin)
	}
	for i := range planes {
		plane := &planes[i]
		closing := -plane.normal.Dot(direction)
		for r := 0; r < len(rays) && closing > 0; r++ {
			ray := &rays[r]
			if height := plane.normal.Dot(ray.Origin) - plane.offset; height >= 0 && height < float32(ray.Length*closing) {
				ray.Length, ray.Normal, ray.Hit = height/closing, p.mirror.apply(plane.normal), true
			}
		}
	}
	for _, i := range p.faces[:p.count] {
		f := &faces[i]
		closing := -f.normal.Dot(direction)
		for r := 0; r < len(rays) && closing > 0; r++ {
			ray := &rays[r]
			if height := f.distance(ray.Origin); height >= 0 && height < float32(ray.Length*closing) {
				if travel := height / closing; f.overshoot(ray.Origin.Add(direction.Scale(travel)), 0) <= onSurface {
					ray.Length, ray.Normal, ray.Hit = travel, p.mirror.apply(f.normal), true
				}
			}
		}
	}
}

// longestRay is longer than the arena's diagonal.
const longestRay = 15000 * UU

// Ray returns the first hit of a ray of any length.
func Ray(origin, direction game.Vec3, length float32) (distance float32, normal game.Vec3, hit bool) {
	const stride, overlap = 1.9 * MaxReach, UU
	var patch Patch
	length = min(length, longestRay)
	for done := float32(0); done < length; done += stride {
		start := origin.Add(direction.Scale(done))
		patch.Gather(start.Add(direction.Scale(stride / 2)))
		ray := [1]Cast{{Origin: start, Length: min(stride+overlap, length-done)}}
		patch.Rays(direction, ray[:])
		if ray[0].Hit {
			return done + ray[0].Length, ray[0].Normal, true
		}
	}
	return 0, vec{}, false
}
