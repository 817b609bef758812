package ladder

import "github.com/dugout-bots/dugout/plugins/specs"

// For returns the betas of Model or of OwnModel, which any other brain starts from too.
func For(brain string) Table { return TableOf(specs.DefaultBetas(brain)) }

// Default returns the betas that `dugout ladder calibrate` found for Model. docs/ladder.md gives the method.
func Default() Table { return For(Model) }

// TableOf converts the betas of package specs, which loads the tiers.
func TableOf(betas specs.Betas) (t Table) {
	for size := range t {
		t[size] = betas[size]
	}
	return t
}

// Betas is the inverse of TableOf.
func (t *Table) Betas() (betas specs.Betas) {
	for size := range t {
		betas[size] = t[size]
	}
	return betas
}
