package suppressed

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/safegh/safegh/review/internal/prose"
)

type patterns struct{ title, count, boldPlace, codePlace, preamble, caption *regexp.Regexp }

var pattern = sync.OnceValue(func() patterns {
	const (
		// The words count only in a summary or a heading: an overview may use them too.
		titleStart = `(?:<summary[^<>]*>|^(?P<heading>#+) )`
		tagsOrText = `(?:<[^>]*>|[^<])*?`
		titleWords = `(?:suppressed|low[ -]confidence|previously missed)`
		titleEnd   = `.*?(?:</summary>|$)`

		bullet = `^(?:[-*] +)?`
		tick   = "`"
		lines  = `:(?P<line>\d+)(?:-\d+)?`
		// **a.go:7**, where the line may be left out and backticks added
		bold = `\*\*` + tick + `?(?P<path>[^*` + tick + `]+?)(?:` + lines + `)?` + tick + `?\*\*`
		// `a.go:7`
		code      = tick + `(?P<path>[^` + tick + `]+)` + lines + tick
		afterward = `(?:$|:? +(?P<rest>.*))`

		subtitle = `\*\*previously missed`
		figure   = `- \*\*(?:files reviewed|comments generated|review effort)[a-z ]*:\*\*`
	)
	return patterns{
		title: regexp.MustCompile(`(?i)(?P<title>` + titleStart + tagsOrText + titleWords + titleEnd + `)(?P<rest>.*)`),
		// "Suppressed comments (2)", or "<summary>2 previously missed issues"
		count:     regexp.MustCompile(`\((?P<after>\d{1,3})\)|>(?P<before>\d{1,3}) `),
		boldPlace: regexp.MustCompile(bullet + bold + afterward),
		codePlace: regexp.MustCompile(bullet + code + afterward),
		preamble:  regexp.MustCompile(`(?i)^in code that has`),
		caption:   regexp.MustCompile(`(?i)^(?:` + subtitle + `|` + figure + `)`),
	}
})

// A title says that suppressed comments follow.
type title struct {
	heading string // its # marks; empty in a <summary>
	count   int    // 0 if it gives none
	rest    string // of the line
}

func parseTitle(line string) (title, bool) {
	m, ok := prose.Find(pattern().title, line)
	if !ok {
		return title{}, false
	}
	t := title{heading: m.Group("heading"), rest: m.Group("rest")}
	if count, ok := prose.Find(pattern().count, m.Group("title")); ok {
		t.count, _ = strconv.Atoi(cmp.Or(count.Group("after"), count.Group("before")))
	}
	return t, true
}

// A place is the file and line that a line starts with.
type place struct {
	path        string
	line        int
	hasLine     bool
	inBackticks bool   // and not in bold
	rest        string // of the line
}

func parsePlace(line string) (place, bool) {
	m, isBold := prose.Find(pattern().boldPlace, line)
	found := isBold
	if !isBold {
		m, found = prose.Find(pattern().codePlace, line)
	}
	if !found {
		return place{}, false
	}
	p := place{path: m.Group("path"), hasLine: m.Group("line") != "", inBackticks: !isBold, rest: m.Group("rest")}
	p.line, _ = strconv.Atoi(m.Group("line"))
	// Bold text with no line is mostly a word such as **Note**. A whole file's path stands alone.
	isWholeFile := p.rest == "" && strings.ContainsAny(p.path, "./")
	return p, p.hasLine || isWholeFile
}
