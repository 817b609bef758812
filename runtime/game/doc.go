// Package game is the vocabulary that hosts, brains and abilities share:
// vectors, the state of a match, controls and the field.
//
// Lengths are in uu (about a centimetre), times in seconds and angles in
// radians. The frame is RLBot's: left-handed, z up, blue defending −y.
//
// Everything here gives the same bits on every CPU. To keep that property in
// your own code, wrap each product in float32(), which stops the compiler from
// fusing it with a following addition, and use this package's SinCos, Atan2,
// Exp and Log instead of package math's.
package game
