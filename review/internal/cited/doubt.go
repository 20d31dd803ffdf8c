package cited

import (
	"slices"
	"strings"
)

// hedgeReach is how many words before a citation can put it in doubt.
const hedgeReach = 4

// A hedge is a word which suggests that what follows is not meant as a thing in this repository.
var hedges = []struct {
	before Kind // empty for any
	words  []string
}{
	{words: []string{"e.g", "example", "examples", "upstream", "their"}},
	// Other things that are written in hex.
	{before: Commit, words: []string{
		"checksum", "color", "colour", "container", "digest", "id", "image", "key", "md5", "migration",
		"revision", "sha256", "submodule", "trace",
	}},
	// Other things that are written with a #.
	{before: Number, words: []string{
		"alert", "background", "build", "color", "colour", "invoice", "job", "order", "run", "ticket",
	}},
	// Other things that are written with slashes.
	{before: Path, words: []string{"branch", "endpoint", "route"}},
	// Files that are absent, still to come, made when something runs, or somebody else's.
	{before: Path, words: []string{
		"gitignored", "ignore", "ignores", "missing", "no", "without",
		"could", "future", "todo", "will", "would",
		"generates", "writes",
		"such", "user's", "your",
	}},
}

// A setting is what surrounds a word.
type setting struct {
	quoted   bool     // its passage is someone else's text
	followUp bool     // its passage speaks of later work
	before   []string // the last few words of its sentence, bare
}

func isFollowUp(word string) bool { return strings.HasPrefix(bare(word), "follow-up") }

// pass moves on to the word after this one.
func (s *setting) pass(word string) {
	endsSentence := strings.ContainsAny(word[len(word)-1:], ".;!?") && bare(word) != "e.g"
	if endsSentence {
		s.before = nil
		return
	}
	s.before = append(s.before, bare(word))
	if len(s.before) > hedgeReach {
		s.before = s.before[1:]
	}
}

// follows reports whether these words come just before.
func (s *setting) follows(words ...string) bool {
	return len(s.before) >= len(words) && slices.Equal(s.before[len(s.before)-len(words):], words)
}

// doubt returns why c may not be meant to exist, or "".
func (s *setting) doubt(c Citation) string {
	switch {
	case s.quoted:
		return "it is in a quote"
	case s.followUp && c.Kind == Path:
		return "the text speaks of a follow-up"
	case s.hedges(c):
		return `it follows "` + strings.Join(s.before, " ") + `"`
	}
	return ""
}

func (s *setting) hedges(c Citation) bool {
	if c.Called != "" { // "the build of PR #7" says what #7 is, and leaves open only whose
		return slices.Contains(s.before, "upstream")
	}
	for _, hedge := range hedges {
		applies := hedge.before == "" || hedge.before == c.Kind
		if applies && slices.ContainsFunc(s.before, func(word string) bool { return slices.Contains(hedge.words, word) }) {
			return true
		}
	}
	return false
}
