package programs

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
)

// Programs by what they do with the files that they are given, or with what they are piped.
const (
	// Printers put out all of it, in some form.
	Printers = "cat tac head tail less more most bat batcat nl od xxd hexdump strings base64 base32 " +
		"sort uniq cut paste tr rev fold fmt column expand diff sdiff comm join pr iconv gzip zcat " +
		"tee xargs envsubst type get-content gc"
	// Scripters take a script first, which decides what they put out.
	Scripters = "sed gsed awk gawk mawk perl ruby jq yq"
	// Searchers take a pattern first, and put out the lines that match.
	Searchers = "grep egrep fgrep rg ag ack select-string"
)

// Piped stands, in a list of files, for what a command is piped.
const Piped = "-"

// PrintedFiles returns the files whose text cmd would put out, with [Piped] if it passes on what it is piped.
func PrintedFiles(cmd *shell.Command) []string {
	switch {
	case wordlist.OneOf(cmd.Name, Searchers):
		return printedBySearch(cmd)
	case wordlist.OneOf(cmd.Name, Scripters):
		files, inPlace := ScriptInputs(cmd)
		if inPlace {
			return nil
		}
		return withStdin(cmd, files)
	case wordlist.OneOf(cmd.Name, "tee xargs tr"): // their operands are not files that they read
		return withStdin(cmd, nil)
	case cmd.Name == "diff":
		return printedByDiff(cmd, cmd.Args)
	case wordlist.OneOf(cmd.Name, Printers):
		return withStdin(cmd, OperandsOf(cmd, ""))
	case cmd.Name == "dd":
		return withStdin(cmd, ddOperands(cmd, "if="))
	case cmd.Name == "git":
		return printedByGit(cmd)
	case cmd.Name == "openssl":
		return printedByOpenSSL(shell.Texts(cmd.Args))
	}
	return nil
}

// withStdin adds a command's input to files. Most programs ignore it once they are given a file, but not all.
func withStdin(cmd *shell.Command, files []string) []string {
	if cmd.Stdin.Kind == shell.File {
		files = append(files, cmd.Stdin.Path)
	}
	return append(files, Piped)
}

func printedBySearch(cmd *shell.Command) []string {
	args := searchSyntax.Read(cmd.Args)
	quiet := args.Has("-q", "--quiet", "--silent", "-c", "--count")
	namesOnly := args.Has("-l", "--files-with-matches", "--files-without-match", "--files") ||
		(args.Has("-L") && cmd.Name != "rg") // rg's -L follows links
	if quiet || namesOnly {
		return nil
	}
	files := args.Operands
	if !args.Has("-e", "-f", "--regexp", "--file") {
		files = args.After(1) // the first is the pattern
	}
	names := shell.Texts(files)
	// A Search of a folder can be aimed at files by name. A leading "!" leaves them out.
	for _, glob := range args.Values("--include", "-g", "--glob") {
		if !strings.HasPrefix(glob.Text, "!") {
			names = append(names, glob.Text)
		}
	}
	return withStdin(cmd, names)
}

func printedByDiff(cmd *shell.Command, words []shell.Word) []string {
	args := shell.Syntax{}.Read(words)
	if args.Has("-q", "--brief", "--quiet", "--stat") {
		return nil
	}
	return withStdin(cmd, shell.Texts(args.Operands))
}

func printedByGit(cmd *shell.Command) []string {
	g, _ := ReadGit(cmd)
	texts := shell.Texts(g.Args)
	if g.Command == "diff" && slices.Contains(texts, "--no-index") { // it compares any two files, tracked or not
		return printedByDiff(cmd, g.Args)
	}
	if !wordlist.OneOf(g.Command, "show cat-file") {
		return nil
	}
	var files []string
	for _, text := range texts {
		if _, file, inCommit := strings.Cut(text, ":"); inCommit { // as in HEAD:.env
			files = append(files, file)
		}
	}
	return files
}

// printedByOpenSSL returns the file whose private key openssl would print. Its flags have one dash, and do not cluster.
func printedByOpenSSL(args []string) []string {
	has := func(flag string) bool { return slices.Contains(args, flag) }
	input := slices.Index(args, "-in") + 1
	if input == 0 || input == len(args) {
		return nil
	}
	readsPrivateKey := wordlist.OneOf(args[0], "rsa dsa ec pkey pkcs8") && !has("-pubin")
	// -text spells out the key's numbers, whatever the other flags leave out.
	showsIt := has("-text") || (!has("-noout") && !has("-pubout"))
	if readsPrivateKey && showsIt && !has("-out") {
		return []string{args[input]}
	}
	return nil
}

// ListsEnvironment reports whether cmd prints every variable, in the form of a .env file.
func ListsEnvironment(cmd *shell.Command) bool {
	if cmd.Name == "set" {
		return len(cmd.Args) == 0
	}
	asksForMore := func(word shell.Word) bool { return !wordlist.OneOf(word.Text, "-0 --null -p -x -px -xp") }
	return wordlist.OneOf(cmd.Name, "env printenv export declare typeset") && !slices.ContainsFunc(cmd.Args, asksForMore)
}
