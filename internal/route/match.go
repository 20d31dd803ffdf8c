package route

import "github.com/bmatcuk/doublestar/v4"

// Match reports whether name fits one of safegh's own patterns, in which * stands for
// part of a segment, ** for any number of segments, and {a,b} for either.
func Match(pattern, name string) bool { return doublestar.MatchUnvalidated(pattern, name) }
