package agents

import (
	"slices"
	"strings"
	"unicode"

	"github.com/safegh/safegh/hook/internal/event"
)

// kind says when the event happens. registered is the name that the hook's entry gives it, if any.
func (x *Exchange) kind(registered string, p object) event.Kind {
	if x.name == "" {
		return event.BeforeTool
	}
	if kind, known := x.sender.kindOf(x.name); known {
		return kind
	}
	if mayPrecedeTool(x.name, p) {
		return event.BeforeTool
	}
	if kind, known := x.sender.kindOf(registered); known {
		return kind
	}
	return event.Other
}

// kindOf also knows Claude Code's names, which several agents accept beside their own.
func (a *Agent) kindOf(name string) (kind event.Kind, known bool) {
	wanted := bare(name)
	matches := func(candidate string) bool { return bare(candidate) == wanted }
	for _, events := range [...][event.Other][]string{a.Events, claudeEvents} {
		for kind, names := range events {
			if slices.ContainsFunc(names, matches) {
				return event.Kind(kind), true
			}
		}
	}
	return event.Other, slices.ContainsFunc(a.otherEvents, matches)
}

// mayPrecedeTool decides on an event whose name is not known, since agents rename theirs. One that may
// come before a tool call is judged as such, and so is denied if the call cannot be read.
func mayPrecedeTool(name string, p object) bool {
	name = bare(name)
	mentions := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
	}
	saysBefore := strings.HasPrefix(name, "pre") || mentions("before")
	saysAfter := mentions("post", "after", "result", "fail", "denied", "error", "notification")
	saysTool := mentions("tool", "shell", "exec", "command", "mcp")
	holdsCall := p.Value(toolKeys...) != nil || p.Value("tool_input", "toolInput", "toolArgs", "command") != nil
	if saysBefore {
		return saysTool || holdsCall
	}
	return holdsCall && !saysAfter
}

// is reports whether the event has this name, in any spelling.
func (x *Exchange) is(name string) bool { return bare(x.name) == bare(name) }

// bare makes PreToolUse, preToolUse and pre_tool_use the same.
func bare(name string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("_-. ", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}
