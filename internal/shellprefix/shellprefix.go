// Package shellprefix reads and writes the setting by which an agent hands each shell line to safegh-run.
package shellprefix

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/safegh/safegh/internal/printable"
)

const (
	// Variable names a program to which Claude Code hands each shell line.
	Variable = "CLAUDE_CODE_SHELL_PREFIX"
	// ViaFlag is safegh-run's flag for the prefix that the user had before.
	ViaFlag = "via"
)

// splitPrefix reads a prefix as Claude Code does: all before the last " -" is the program's path.
func splitPrefix(prefix string) (program, flag string) {
	if at := strings.LastIndex(prefix, " -"); at > 0 {
		return prefix[:at], prefix[at+1:]
	}
	return prefix, ""
}

// Value returns the value of Variable that runs the user's own prefix, if any, inside safegh-run.
// It has a flag only if it must: see [StopsServers].
func Value(safeghRun, own string) string {
	if own == "" && !StopsServers(safeghRun) {
		return safeghRun
	}
	return safeghRun + " " + flagFor(own)
}

// StopsServers reports whether prefix has a flag. Claude Code then cannot start
// a stdio MCP server, for which it takes the whole prefix as the program's path.
func StopsServers(prefix string) bool {
	_, flag := splitPrefix(prefix)
	return flag != ""
}

// flagFor returns the one flag for which there is room, with the user's own prefix escaped into it.
func flagFor(own string) string {
	if own == "" {
		return "-c"
	}
	escaped := strings.NewReplacer("%2F", "/", "+", "%20").Replace(url.QueryEscape(own))
	return fmt.Sprintf("--%s=%s", ViaFlag, escaped)
}

// Own undoes Value and Portable. It returns the user's own, and whether prefix was one of safegh-run's.
func Own(prefix string) (own string, contained bool) {
	program, flag := splitPrefix(plain(prefix))
	if filepath.Base(program) != "safegh-run" {
		return prefix, false
	}
	if escaped, ok := strings.CutPrefix(flag, "--"+ViaFlag+"="); ok {
		own, _ = url.PathUnescape(escaped)
	}
	return own, true
}

// Program returns the path of the program that a prefix runs.
func Program(prefix string) string {
	program, _ := splitPrefix(plain(prefix))
	return program
}

// Inner returns the shell text for the value of ViaFlag.
func Inner(via string) (string, error) {
	own, err := url.PathUnescape(via)
	program, flag := splitPrefix(own)
	return strings.TrimSpace(printable.Command(program) + " " + flag), err
}
