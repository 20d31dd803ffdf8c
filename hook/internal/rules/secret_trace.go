package rules

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/programs"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
)

// A tracer follows a secret through pipes, substitutions and variables.
type tracer struct {
	*call
	users    map[*shell.Stream][]*shell.Command // the commands whose words hold a stream's text
	followed map[trail]bool
	contents map[string]content     // of the files that the line has written so far
	opened   map[*shell.Stream]bool // the redirections that contents reflects
}

type trail struct {
	stream *shell.Stream
	kind   secret
}

// escapes reports whether a secret that is written to s would be shown, stored unguarded or sent.
func (t *tracer) escapes(s *shell.Stream, kind secret) bool {
	if s.Kind == shell.File {
		return t.secretByName(s.Path) == noSecret
	}
	return s.Kind == shell.Agent || t.passedOn(s, kind)
}

// passedOn reports whether a command that is given what s holds lets it escape.
func (t *tracer) passedOn(s *shell.Stream, kind secret) bool {
	if t.users == nil {
		t.findUsers()
	}
	if t.followed[trail{s, kind}] {
		return false
	}
	t.followed[trail{s, kind}] = true
	return slices.ContainsFunc(slices.Concat(s.Readers, t.users[s]), func(cmd *shell.Command) bool {
		return t.letsOut(cmd, s, kind)
	})
}

func (t *tracer) findUsers() {
	t.users, t.followed = map[*shell.Stream][]*shell.Command{}, map[trail]bool{}
	for _, cmd := range t.Commands {
		for _, word := range append(slices.Clip(cmd.Args), stdinWord(cmd)) {
			for _, capture := range word.Captures {
				t.users[capture] = append(t.users[capture], cmd)
			}
		}
	}
}

// stdinWord returns a word with the origin of cmd's input, such as the variables in a heredoc.
func stdinWord(cmd *shell.Command) shell.Word { return shell.Word{Origin: cmd.Stdin.Origin()} }

// letsOut reports whether cmd, which has the secret in s as its input or in a word, lets it escape.
func (t *tracer) letsOut(cmd *shell.Command, s *shell.Stream, kind secret) bool {
	holds := func(word shell.Word) bool { return slices.Contains(word.Captures, s) }
	isInput := cmd.Stdin == s || holds(stdinWord(cmd))

	sendsInput := isInput && slices.Contains(programs.SentFiles(cmd), programs.Piped)
	sends := sendsInput || slices.ContainsFunc(programs.SentWords(cmd), holds)
	if sends || t.teesUnguarded(cmd) || t.logs(cmd, holds, isInput, kind) {
		return true
	}
	// A printer that has it in a word is given it as a file, as in cat <(…).
	printsIt := len(programs.PrintedFiles(cmd)) > 0 && (isInput || wordlist.OneOf(cmd.Name, programs.Printers))
	echoesIt := wordlist.OneOf(cmd.Name, "echo printf") && slices.ContainsFunc(cmd.Args, holds)
	return (printsIt || echoesIt) && !hidesValues(cmd, kind) && t.escapes(cmd.Stdout, kind)
}

func (t *tracer) teesUnguarded(cmd *shell.Command) bool {
	return cmd.Name == "tee" && slices.ContainsFunc(programs.OperandsOf(cmd, ""), func(name string) bool {
		return t.secretByName(cmd.Path(name)) == noSecret
	})
}

// hidesValues reports whether cmd leaves only the names of a secret that has the form of a .env file.
func hidesValues(cmd *shell.Command, kind secret) bool {
	if kind == settingsFile {
		return programs.HidesEveryValue(cmd)
	}
	return kind == envFile && programs.PrintsOnlyNames(cmd)
}

// logs reports whether a debug log of cmd's lets a secret escape. The secret is in the words
// for which holds is true, and in cmd's input if isInput is set.
func (t *tracer) logs(cmd *shell.Command, holds func(shell.Word) bool, isInput bool, kind secret) bool {
	for _, log := range programs.DebugLogs(cmd) {
		shown := isInput && slices.Contains(log.Files, programs.Piped)
		for _, word := range log.Words {
			shown = shown || (holds(word) && !searchedAway(log, word))
		}
		if shown && t.escapes(log.To, kind) {
			return true
		}
	}
	return false
}

// searchedAway reports whether a log is piped to a search that leaves out the lines which would show word.
func searchedAway(log programs.DebugLog, word shell.Word) bool {
	if !log.HeaderLines {
		return false
	}
	// A word that is no header, such as curl's -u, most likely becomes this one.
	headers := []string{"Authorization: Basic x", "Authorization: Bearer x"}
	switch name, value, _ := strings.Cut(word.Text, ":"); {
	case strings.HasPrefix(word.Text, "-") || strings.Contains(word.Text, "/"): // an attached value, or an address
		headers = append(headers, "GET "+word.Text+" HTTP/1.1")
	case strings.HasPrefix(value, " ") || strings.Contains(name, "-"):
		headers = []string{word.Text}
	}
	var lines []string
	for _, header := range headers {
		// Over HTTP/2, curl shows each header a second time, in lower case.
		lines = append(lines, header, "> "+header, "* [HTTP/2] [1] ["+strings.ToLower(header)+"]")
	}
	filters := pipeline(log.To)
	if len(filters) == 0 || !wordlist.OneOf(filters[0].Name, programs.Searchers) {
		return false
	}
	s := programs.ReadSearch(filters[0])
	return !s.Context && !slices.ContainsFunc(lines, s.Keeps)
}

// pipeline returns the commands that a stream is piped through, in order.
func pipeline(s *shell.Stream) (filters []*shell.Command) {
	for s.Kind == shell.Pipe && len(s.Readers) > 0 && len(filters) < maxPipeline {
		filter := s.Readers[len(s.Readers)-1] // any before it only wrap it, as sudo does
		filters, s = append(filters, filter), filter.Stdout
	}
	return filters
}
