// Package cited finds the commits, numbers and paths that a text refers to. It
// looks none up. [In] reads a description, and [Commits] a reply.
package cited

import (
	"cmp"
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/review/internal/prose"
)

// A Kind is what sort of thing is cited.
type Kind string

// The kinds.
const (
	Commit Kind = "commit"
	Number Kind = "number"
	Path   Kind = "path"
)

// A Target is the thing that a citation means, however it is spelled.
type Target struct {
	Kind   Kind
	Repo   repo.Name
	Key    string // the hash, number or path
	Called string // "Issue" or "PullRequest", if the text says which a number is
	At     string // the commit or branch, if a link to a path names one
}

// A Citation is one thing that a text refers to.
type Citation struct {
	Target
	Text  string // as it is first written
	Doubt string // why the text may not mean that it exists, if there is a reason
}

// In returns what a description in the repository home cites, each once, in its order.
func In(markdown string, home repo.Name) []Citation {
	var all []Citation
	index := map[Target]int{}
	for _, passage := range prose.Passages(markdown) {
		for _, c := range inPassage(passage, home) {
			if i, known := index[c.Target]; !known {
				index[c.Target] = len(all)
				all = append(all, c)
			} else if c.Doubt == "" { // one plain mention is a claim, whatever the others are
				all[i].Doubt = ""
			}
		}
	}
	return all
}

func inPassage(passage prose.Passage, home repo.Name) []Citation {
	var all []Citation
	around := setting{quoted: passage.Quoted, followUp: slices.ContainsFunc(passage.Words, isFollowUp)}
	for _, word := range passage.Words {
		for _, c := range inWord(word, around, home) {
			c.Doubt = cmp.Or(around.doubt(c), c.Doubt)
			all = append(all, c)
		}
		around.pass(word)
	}
	return all
}

// bare returns a word as it is compared: in lower case, and without the punctuation around it.
func bare(word string) string { return strings.ToLower(unpunctuated(word)) }

func unpunctuated(word string) string {
	word = strings.TrimLeft(word, `("'“‘`)
	word = strings.TrimRight(word, `.,;:!?)"'”’`)
	return strings.ReplaceAll(word, "’", "'")
}
