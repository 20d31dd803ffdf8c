package agents

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/shellprefix"
	"github.com/safegh/safegh/internal/textfile"
)

// Claude is Claude Code.
var Claude = Agent{
	Name:      "claude",
	Events:    claudeEvents,
	grepLists: true,
	contained: claudeContained,
	answer:    answerClaude,
	asks:      true,
	greet:     greetClaude,
	envFile:   "CLAUDE_ENV_FILE",

	hooksOff:     "disableAllHooks:true",
	Home:         claudeHome,
	UserFiles:    []string{claudeUserFile},
	ProjectFiles: claudeProjectFiles,
	managed: managedFiles{
		dir: "/etc/claude-code", macOSDir: "/Library/Application Support/ClaudeCode",
		hook: "managed-settings.json", others: []string{"managed-settings.d/*.json"},
	},
}

// ClaudeLocalFile is the project's file that is not committed.
const ClaudeLocalFile = ".claude/settings.local.json"

const claudeUserFile = "settings.json"

var claudeProjectFiles = []string{".claude/settings.json", ClaudeLocalFile}

func claudeHome() string { return Folder("CLAUDE_CONFIG_DIR", ".claude") }

var claudeEvents = [event.Other][]string{
	event.BeforeTool:   {"PreToolUse"},
	event.Prompt:       {"UserPromptSubmit"},
	event.SessionStart: {"SessionStart"},
	event.Stop:         {"Stop"},
	event.SessionEnd:   {"SessionEnd"},
}

// takesContext reports whether a warning is for the model too. Without a terminal, most agents show nobody else.
func (x *Exchange) takesContext() bool {
	return x.Event.Kind == event.BeforeTool || x.Event.Kind == event.SessionStart
}

func answerClaude(x *Exchange, verdict decision.Verdict, text string) object {
	switch {
	case verdict == decision.Warn && x.takesContext():
		forModel := object{"hookEventName": claudeEvents[x.Event.Kind][0], "additionalContext": text}
		return object{"systemMessage": text, "hookSpecificOutput": forModel}
	case verdict == decision.Warn:
		return object{"systemMessage": text}
	case x.Event.Kind == event.Stop:
		return object{"decision": "block", "reason": text}
	}
	return object{"hookSpecificOutput": object{
		"hookEventName": "PreToolUse", "permissionDecision": verdict.String(), "permissionDecisionReason": text,
	}}
}

func greetClaude(_ *Exchange, answer object) {
	forModel, _ := answer["hookSpecificOutput"].(object)
	answer["hookSpecificOutput"] = object{
		"hookEventName": "SessionStart", "additionalContext": greetingAnd(forModel, "additionalContext"),
	}
}

// PrefixInText returns the prefix that a settings file, or a part of one, sets, and whether that is safegh-run.
func PrefixInText(text string) (prefix string, set, contained bool) {
	_, rest, _ := strings.Cut(text, `"`+shellprefix.Variable+`"`)
	value, isKey := strings.CutPrefix(strings.TrimSpace(rest), ":")
	set = isKey && json.NewDecoder(strings.NewReader(value)).Decode(&prefix) == nil
	_, contained = shellprefix.Own(prefix)
	return prefix, set, contained
}

// claudeContained goes by the last of the files to set a prefix, as Claude Code does.
func claudeContained(root string) (contained bool) {
	paths := []string{filepath.Join(claudeHome(), claudeUserFile)}
	for _, name := range claudeProjectFiles {
		paths = append(paths, filepath.Join(root, name))
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		text, _ := textfile.ReadFile(path) // one that cannot be read sets nothing
		if _, set, isRunner := PrefixInText(string(text)); set {
			contained = isRunner
		}
	}
	return contained
}
