package gate

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/lazy"
)

// A longer body is somebody's words.
const maxStandIn = 60

// Whole bodies that stand in for a real one. Short real answers ("done", "+1",
// "LGTM", "WIP") are not among them.
var standIns = []string{
	"placeholder", "place holder", "test", "testing", "test test", "test 123", "testing 123", "test123",
	"this is a test", "just a test", "todo", "tbd", "fixme", "x", "xx", "xxx", "foo", "bar", "foobar", "foo bar",
	"asdf", "qwerty", "blah", "lorem ipsum", "dummy", "sample", "example", "temp", "tmp", "stub", "probe",
	"null", "nil", "undefined", "object object", "string", "body", "text", "comment", "reply", "message", "the reply",
}

const textNoun = `(?:body|text|comment|reply|message|review|response|description|content|issue|pr)`

var standInPhrase = lazy.Regexp(`^(?:` + strings.Join([]string{
	// "this is a placeholder", "just a test comment"
	`(?:just |this is )?(?:an? )?(?:placeholder|(?:placeholder|test|dummy|sample|example|temp) ` + textNoun + `)`,
	// "test 2"
	`(?:placeholder|test) ?\d{1,3}`,
	// "your comment here", "reply text goes here"
	`(?:(?:your|insert|add|enter) )*` + textNoun + `(?: ` + textNoun + `)?(?: goes)? here`,
	// "comment body"
	textNoun + ` (?:body|text)`,
}, "|") + `)$`)

// standsIn reports whether a body, which has no space around it, only stands in for a real one.
func standsIn(body string) bool {
	if body == "" || len(body) > maxStandIn {
		return false
	}
	if strings.Trim(body, ".…") == "" {
		return true
	}
	bare := strings.Trim(strings.ToLower(body), " \t\r\n.…!:#*_\"'“”‘’<>[]()")
	for _, aside := range []string{"please ignore", "ignore me", "ignore this", "ignore"} {
		if rest, ok := strings.CutSuffix(bare, aside); ok {
			bare = strings.TrimRight(rest, " ,.:;(-–—")
		}
	}
	spaced := strings.NewReplacer("_", " ", "-", " ").Replace(bare)
	words := strings.Join(strings.Fields(spaced), " ")
	return slices.Contains(standIns, words) || standInPhrase().MatchString(words)
}
