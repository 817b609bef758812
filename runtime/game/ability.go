package game

// MaxAbilities is the most abilities that one match can offer.
const MaxAbilities = 8

// AbilityKind tells a brain what an ability does.
type AbilityKind uint8

// The kinds of ability.
const (
	NoAbility AbilityKind = iota
	Grapple
	Freeze
	Dash
	Punch
	CustomAbility // one that the game added
)

// String returns the kind's name in lower case.
func (k AbilityKind) String() string {
	return [...]string{"none", "grapple", "freeze", "dash", "punch", "custom"}[min(k, CustomAbility)]
}

// Ability describes one slot of State.Abilities.
type Ability struct {
	Kind  AbilityKind
	Range float32 // uu
}

// Effect is the ability that a car is using.
type Effect struct {
	Ability     uint8 // as in Controls.Ability; 0 if none is running
	SecondsLeft float32
	Anchor      Vec3 // the point that it acts on, such as where a hook holds
}
