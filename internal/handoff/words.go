package handoff

import (
	"regexp"
	"strings"
)

// A Field is one of the six parts of a Resume block.
type Field int

// The fields, in the order of [Form].
const (
	Task Field = iota
	Outputs
	Completed
	Decisions
	OpenIssues
	NextAction

	fieldCount
	none Field = -1
)

func (f Field) String() string {
	return [...]string{"Task", "Outputs", "Completed", "Decisions", "Open issues", "Next action"}[f]
}

// ornament is what may come before a word: emphasis, emoji, tags and numbering.
const ornament = `(?:</?\w+>|:\w+:|[^\pL\d]|\d{1,3}(?:[.)]|\x{fe0f}?\x{20e3}))*`

func titlePattern() *regexp.Regexp {
	const (
		month = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d`
		day   = `(?:mon|tues|wednes|thurs|fri|satur|sun)day\b`
		date  = `(?:(?:as of|after|from|for|on|at) )?(?:\d|` + month + `|` + day + `|session #?\d)`
	)
	// A suffix is set off by punctuation or is a date: "Resume uploads" and "Resume-driven design" are other things.
	return regexp.MustCompile(`(?i)^` + ornament + `resume(?: (?:block|here|point|notes?))?(?:</\w+>|[^\pL\d])*?` +
		`(?:[^\pL\d]*$|[:：(\[{,|·—–]| [-/#@]|[ _-]` + date + `)`)
}

// isTitle reports whether a heading with this text starts a Resume block.
func isTitle(text string) bool { return syntax().title.MatchString(text) }

func labelPattern() *regexp.Regexp {
	const (
		plural = `(?:s|\(s\))?`
		// One group for each field, in their order.
		names  = `(?:(task)|(output)|(completed)|(decision)|(open[ _-]*issue)|(next[ _-]*(?:action|step)))` + plural
		closer = "(?:[*_`]+|</\\w+>)"
		aside  = `(?:\s*\([^()]*\)|\s*[\p{So}\x{fe0f}]+)*`

		// The ways in which a label ends.
		colonAfterEmphasis = closer + aside + `\s*[:：]`
		colonInEmphasis    = `\s*[:：.]` + closer + `(?:\s|$)`
		colon              = `\s*[:：](?:\*\*|__)?`
		dashOrLineEnd      = closer + `?` + aside + `(?:\s+(?:--?|->|=)(?:\s|$)|\s*[—–→]|\s*$)`
		endOfBold          = `(?:\*\*|__)\s`
	)
	endings := strings.Join([]string{colonAfterEmphasis, colonInEmphasis, colon, dashOrLineEnd, endOfBold}, "|")
	return regexp.MustCompile(`(?i)^` + ornament + names + aside + `(?:` + endings + `)`)
}

// readLabel returns the field that text starts by naming, and the rest of it.
func readLabel(text string) (field Field, value string) {
	match := syntax().label.FindStringSubmatch(text)
	for field := range fieldCount {
		if match == nil || match[field+1] == "" {
			continue
		}
		label, value := match[0], strings.TrimSpace(text[len(match[0]):])
		if strings.Count(label, "**") == 1 && strings.HasPrefix(label, "**") { // the whole line is bold
			value = strings.TrimSuffix(value, "**")
		}
		return field, value
	}
	return none, ""
}
