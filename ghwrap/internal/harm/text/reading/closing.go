package reading

import (
	"cmp"
	"strings"

	"github.com/safegh/safegh/internal/lazy"
	"github.com/safegh/safegh/internal/repo"
)

// An Issue is one that a text refers to. Repo is OWNER/REPO in lower case, or empty for the text's own repository.
type Issue struct {
	Repo   string
	Number int
}

// A Closing is a closing keyword with its issue.
type Closing struct {
	Issue
	// Negated is set if the sentence says that the issue is not closed. GitHub closes it all the same.
	Negated bool
	// Phrase runs from the negation, or else from the keyword, to the issue.
	Phrase string
}

var closing = lazy.Regexp(`(?i)\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)(?::[ \t]*|[ \t]+|[ \t]*\r?\n[ \t]*)(?:` +
	`(?:(?P<repo>[\w-]+/[\w.-]+)?#|GH-)|` +
	`https?://(?:www\.)?(?P<host>[\w.:-]+)/(?P<linked>[\w-]+/[\w.-]+)/(?:issues|pull)/` +
	`)(?P<number>\d+)\b`)

// Closings returns the closing keywords that name an issue on host, in order.
func (p Prose) Closings(host string) []Closing {
	var found []Closing
	unstyled := strings.NewReplacer(seam, "", "*", "", "’", "'").Replace(string(p))
	for m := range matches(closing(), unstyled) {
		number := repo.ParseNumber(m.group("number"))
		if number == 0 || !strings.EqualFold(cmp.Or(m.group("host"), host), host) {
			continue
		}
		keyword := unstyled[m.start():m.end()]
		negation := negationOf(m.before(), keyword)
		found = append(found, Closing{
			Issue:   Issue{Repo: strings.ToLower(cmp.Or(m.group("repo"), m.group("linked"))), Number: number},
			Negated: negation != "",
			Phrase:  strings.Join(strings.Fields(negation+keyword), " "),
		})
	}
	return found
}

// A negation counts only if nothing but linking words part it from the keyword. So "does not yet fully fix #5"
// is negated, and "do not crash on an empty name, fixes #5" is not.
const (
	negator = `(?:(?:do|does|did|will|is|should|must) )?not|\w+n't|cannot|(?:do|does|did|wo|ca|is|should)nt|` +
		`never|neither|nor|nothing|none of|no longer|no way|no (?:need|intention|plans?|attempt)|` +
		`rather than|(?:unable|fails?|failed|unlikely) to`
	linkingWord = `\w+ly|yet|even|quite|itself|themselves|alone|by|in|on|its|own|of|here|however|therefore|auto|` +
		`be|been|have|do|does|will|would|should|can|to|a|an|the|full|complete|real|proper|` +
		`it|this|that|these|pr|changes?|commits?|` +
		`meant|intend(?:ed)?|supposed|expected|going|enough|sufficient|attempt(?:ing)?|try(?:ing)?|claim|aim|want|` +
		`seems?|appears?|always|any|way|design|ready|ever|all|\d+%|(?:close|fix|resolve) \S+ n?or|` +
		`think|believe|sure|\w+ n?or`
	// How far a negation may stand before its keyword, in bytes.
	negationReach = 100
)

var (
	negation = lazy.Regexp(`(?i)\b(?:(?:` + negator + `)(?:[ ,(-]+(?:` + linkingWord + `)\)?)*[ ,-]+|(?:no|non)[ -])$`)
	// These stress the keyword, as in "not only fixes #5", or end a clause of their own, as in "or not, fixes #5".
	noNegation = lazy.Regexp(`(?i)^not (?:it|this|that|these|the)\b|\bnot (?:only|merely|simply)\b|^[^,]*,[^,]*$| -`)
	// A line that starts with a capital is a sentence of its own, as below "Breaking change: no".
	sentenceBreak = lazy.Regexp(`\n\s*\n|\n[ \t]*[A-Z>#-]`)
)

// negationOf returns the end of before, from the word on that negates keyword, or "".
func negationOf(before, keyword string) string {
	lead := before[max(0, len(before)-negationReach):]
	sentenceStart := 0
	for m := range matches(sentenceBreak(), lead+keyword[:1]) {
		sentenceStart = m.end() - 1
	}
	lead = blanks().ReplaceAllString(lead[sentenceStart:], " ")
	found := negation().FindString(lead)
	if noNegation().MatchString(found) {
		return ""
	}
	return found
}

var blanks = lazy.Regexp(`[\s\x{a0}]+`)
