package shellprefix

import (
	"strings"

	"github.com/google/shlex"

	"github.com/safegh/safegh/internal/printable"
)

// In the script of a portable prefix, $0 is the agent's line. A flag's dash is escaped,
// since Claude Code takes all before the last " -" for the program's path.
const (
	portableShell = "sh -c "
	tryRunner     = `type safegh-run >/dev/null 2>&1 && exec safegh-run \`
	usersShell    = `case $SHELL in *bash | *zsh) exec "$SHELL" \-c "$0" ;; esac; exec bash \-c "$0"`
)

// Portable is [Value] for settings that are committed. It finds safegh-run on PATH,
// and without one runs the line as if safegh had set no prefix.
func Portable(own string) string {
	otherwise := usersShell
	if own != "" {
		program, ownFlag := splitPrefix(own)
		words := strings.TrimSpace(printable.Command(program) + " " + ownFlag)
		otherwise = "exec " + strings.ReplaceAll(words, " -", ` \-`) + ` "$0"`
	}
	return portableShell + printable.Command(tryRunner+flagFor(own)+` "$0"; `+otherwise)
}

// plain returns the prefix that a portable one comes to where safegh-run is on PATH, and any other as it is.
func plain(prefix string) string {
	if !strings.HasPrefix(prefix, portableShell) {
		return prefix
	}
	words, _ := shlex.Split(prefix) // what does not split is not ours
	if len(words) != 3 || !strings.HasPrefix(words[2], tryRunner) {
		return prefix
	}
	flag, _, _ := strings.Cut(strings.TrimPrefix(words[2], tryRunner), " ")
	return "safegh-run " + flag
}
