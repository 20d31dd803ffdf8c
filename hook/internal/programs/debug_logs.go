package programs

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
)

// A DebugLog is where a program repeats what it was given, as curl -v does with the headers that it sends.
type DebugLog struct {
	To    *shell.Stream
	Words []shell.Word // the arguments that it shows
	// Files are those whose text it shows, with [Piped] for what the program is piped.
	Files []string
	// Login is set if it shows the login that the program has stored, or gets from a helper.
	Login bool
	// HeaderLines is set if it has each header on a line of its own, so that a search can leave one out.
	HeaderLines bool
}

// DebugLogs returns those that cmd's flags and variables switch on.
func DebugLogs(cmd *shell.Command) []DebugLog {
	var logs []DebugLog
	switch {
	case cmd.Name == "curl":
		logs = curlLogs(cmd)
	case cmd.Name == "wget":
		logs = wgetLogs(cmd)
	case wordlist.OneOf(cmd.Name, httpies):
		logs = httpieLogs(cmd)
	case IsGh(cmd):
		logs = ghLogs(cmd)
	case cmd.Name == "git":
		logs = gitLogs(cmd)
	}
	if cmd.Traced { // the shell's own log
		logs = append(logs, DebugLog{To: &shell.Stream{Kind: shell.Agent}, Words: cmd.Args})
	}
	return logs
}

// logFile returns the stream that a log goes to when a flag or a variable names its file.
func logFile(cmd *shell.Command, name string) *shell.Stream {
	switch name {
	case "-", "/dev/stdout", "/dev/fd/1":
		return cmd.Stdout
	case "%", "/dev/stderr", "/dev/fd/2": // % is curl's
		return cmd.Stderr
	case "/dev/null":
		return &shell.Stream{Kind: shell.Null}
	}
	return &shell.Stream{Kind: shell.File, Path: cmd.Path(name)}
}

func curlLogs(cmd *shell.Command) []DebugLog {
	args := curlSyntax.Read(cmd.Args)
	shown := DebugLog{Words: cmd.Args, Login: args.Has("-n", "--netrc", "--netrc-optional", "--netrc-file")}
	shown.Files = shell.Texts(args.Values("-K", "--config"))
	for _, header := range args.Values("-H", "--header") {
		if file, ok := strings.CutPrefix(header.Text, "@"); ok {
			shown.Files = append(shown.Files, file)
		}
	}
	stderr := cmd.Stderr
	if file, ok := args.Last("--stderr"); ok {
		stderr = logFile(cmd, file.Text)
	}

	var logs []DebugLog
	if IsOn(args, "-v --verbose", "--no-verbose") {
		verbose := shown
		verbose.To, verbose.HeaderLines = stderr, true
		logs = append(logs, verbose)
	}
	// A trace breaks long lines, and --libcurl writes a C program with every option's value in it.
	for _, file := range args.Values("--trace", "--trace-ascii", "--libcurl") {
		shown.To = logFile(cmd, file.Text)
		logs = append(logs, shown)
	}
	return logs
}

func wgetLogs(cmd *shell.Command) []DebugLog {
	args := wgetSyntax.Read(cmd.Args)
	if !args.Has("-d", "--debug") { // its -v is the default, and shows no header
		return nil
	}
	log := DebugLog{To: cmd.Stderr, Words: cmd.Args}
	if file, ok := args.Last("-o", "--output-file", "-a", "--append-output"); ok {
		log.To = logFile(cmd, file.Text)
	}
	return []DebugLog{log}
}

func httpieLogs(cmd *shell.Command) []DebugLog {
	args := httpieSyntax.Read(cmd.Args)
	showsHeaders := args.Has("-v", "--verbose", "--offline")
	if parts, ok := args.Last("-p", "--print"); ok {
		showsHeaders = strings.Contains(parts.Text, "H") // the request's; h is the answer's
	}
	var logs []DebugLog
	if showsHeaders {
		log := DebugLog{To: cmd.Stdout, Words: cmd.Args, HeaderLines: true}
		if file, ok := args.Last("-o", "--output"); ok {
			log.To = logFile(cmd, file.Text)
		}
		logs = append(logs, log)
	}
	if args.Has("--curl", "--curl-long") { // xh prints the request as a curl command
		logs = append(logs, DebugLog{To: cmd.Stdout, Words: cmd.Args})
	}
	if args.Has("--debug") {
		logs = append(logs, DebugLog{To: cmd.Stderr, Words: cmd.Args})
	}
	return logs
}

// isMasked recognises "Authorization: SCHEME SECRET", which gh and git mask in their logs of requests.
// They mask no other header, and not this one without a scheme.
func isMasked(word shell.Word) bool {
	_, value, _ := strings.Cut(strings.ToLower(word.Text), "authorization:")
	scheme, _, hasSecret := strings.Cut(strings.TrimSpace(value), " ")
	return hasSecret && wordlist.OneOf(scheme, "token bearer basic")
}

func ghLogs(cmd *shell.Command) []DebugLog {
	args := GhFlags(cmd)
	log := DebugLog{HeaderLines: true}
	switch debug, _ := cmd.Env("GH_DEBUG"); {
	case args.Has("--verbose"):
		log.To = cmd.Stdout
	case strings.Contains(debug, "api"):
		log.To = cmd.Stderr
	default:
		return nil
	}
	if args.Operand(0) != "api" { // no other command takes a header or an address
		return nil
	}
	log.Words = append(slices.DeleteFunc(args.Values("-H", "--header"), isMasked), args.After(1)...)
	return []DebugLog{log}
}

// The git commands that can speak to a remote.
const gitNetworkCommands = "fetch pull push clone ls-remote remote submodule subtree lfs archive"

func gitLogs(cmd *shell.Command) []DebugLog {
	g, ok := ReadGit(cmd)
	if !ok {
		return nil
	}
	var logs []DebugLog
	add := func(variable string, log DebugLog) {
		value, _ := cmd.Env(variable)
		switch {
		case value == "" || IsFalse(value):
			return
		case filepath.IsAbs(value):
			log.To = logFile(cmd, value)
		default:
			log.To = cmd.Stderr
		}
		logs = append(logs, log)
	}
	add("GIT_TRACE", DebugLog{Words: g.Args}) // it leaves out git's own options, such as -c
	for _, variable := range []string{"GIT_TRACE2", "GIT_TRACE2_EVENT", "GIT_TRACE2_PERF"} {
		add(variable, DebugLog{Words: cmd.Args})
	}
	if !wordlist.OneOf(g.Command, gitNetworkCommands) {
		return logs
	}
	requests := DebugLog{Words: cmd.Args, Login: true}
	if redact, _ := cmd.Env("GIT_TRACE_REDACT"); !IsFalse(redact) {
		settings := shell.GitSyntax.Read(cmd.Args).Values("-c")
		requests = DebugLog{Words: slices.DeleteFunc(settings, func(setting shell.Word) bool {
			return isMasked(setting) || !strings.Contains(strings.ToLower(setting.Text), ".extraheader=")
		})}
	}
	add("GIT_TRACE_CURL", requests)
	add("GIT_CURL_VERBOSE", requests)
	return logs
}

// IsFalse recognises the values by which a flag or a variable is switched off.
func IsFalse(value string) bool { return wordlist.OneOf(strings.ToLower(value), "0 false no off") }
