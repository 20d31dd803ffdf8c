package programs

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
	"github.com/safegh/safegh/internal/realpath"
)

// OperandsOf returns the arguments that are neither flags nor their values. flags is as in [shell.Syntax].
func OperandsOf(cmd *shell.Command, flags string) []string {
	return shell.Texts(shell.Syntax{Flags: flags}.Read(cmd.Args).Operands)
}

// ScriptInputs returns the files that one of the [Scripters] is given, and whether it edits them in place.
func ScriptInputs(cmd *shell.Command) (files []string, inPlace bool) {
	words, flags := cmd.Args, "-e= -f= -i? --expression= --file= --in-place?"
	switch cmd.Name {
	case "awk", "gawk", "mawk":
		flags = "-e= -f= -i= -F= -v="
	case "perl", "ruby":
		flags = "-e= -E= -i? -I= -M= -r="
	case "jq", "yq":
		words, flags = filterWords(words), "-o= -p= --indent="
	}
	args := shell.Syntax{Flags: flags}.Read(words)
	// BSD's sed takes -i '' as two words.
	files = slices.DeleteFunc(shell.Texts(args.Operands), func(name string) bool { return name == "" })
	// perl's -E gives a script, and sed's does not. yq takes a lone operand for a file.
	scriptInFlag := args.Has("-e", "-f", "--expression", "--file") || (cmd.Name == "perl" && args.Has("-E"))
	noScript := cmd.Name == "yq" && len(files) == 1
	if len(files) > 0 && !scriptInFlag && !noScript {
		files = files[1:]
	}
	return files, args.Has("-i", "--in-place", "--inplace")
}

// filterWords leaves out what would read as jq's or yq's filter and is not: yq's
// command, the flags that take two words, and -e, which here takes none.
func filterWords(words []shell.Word) (kept []shell.Word) {
	for i := 0; i < len(words); i++ {
		if text := words[i].Text; wordlist.OneOf(text, "--arg --argjson --slurpfile --rawfile") {
			i += 2
		} else if !wordlist.OneOf(text, "e ea eval eval-all -e") {
			kept = append(kept, words[i])
		}
	}
	return kept
}

func ddOperands(cmd *shell.Command, prefix string) []string {
	var names []string
	for _, arg := range cmd.Args {
		if name, ok := strings.CutPrefix(arg.Text, prefix); ok {
			names = append(names, name)
		}
	}
	return names
}

func readTar(cmd *shell.Command) shell.Args {
	words := slices.Clone(cmd.Args)
	if len(words) > 0 && !strings.HasPrefix(words[0].Text, "-") { // tar czf
		if before, after, ok := strings.Cut(words[0].Text, "f"); ok { // f's value is the next word
			words[0].Text = before + after + "f"
		}
		words[0].Text = "-" + words[0].Text
	}
	return shell.Syntax{Flags: "-f= --file= -C= --directory= --exclude= -X= -T="}.Read(words)
}

// CodeWords returns a command's arguments, less those that are plainly data: messages, patterns and scripts.
func CodeWords(cmd *shell.Command) []string {
	searchesGitHub := IsGh(cmd) && strings.HasPrefix(GhCommand(cmd), "search ")
	if cmd.Wraps || wordlist.OneOf(cmd.Name, "echo printf pgrep pkill") || searchesGitHub {
		return nil
	}
	if wordlist.OneOf(cmd.Name, Searchers) || wordlist.OneOf(cmd.Name, Scripters) {
		files, _ := ScriptInputs(cmd)
		return files
	}
	takeText := "--message --body --title --match --subject --notes --grep --search"
	if wordlist.OneOf(cmd.Name, "[ test find") {
		takeText += " = == != -name -iname -path"
	}
	if g, isGit := ReadGit(cmd); isGit && g.Command == "grep" {
		return nil
	} else if isGit || IsGh(cmd) {
		takeText += " -m -am -b -t -S -G"
	}
	var words []string
	for i, word := range cmd.Args {
		flag, _, _ := strings.Cut(word.Text, "=")
		if len(flag) > 2 && flag[0] == '-' && flag[1] != '-' { // -Stext
			flag = flag[:2]
		}
		if !wordlist.OneOf(flag, takeText) && (i == 0 || !wordlist.OneOf(cmd.Args[i-1].Text, takeText)) {
			words = append(words, word.Text)
		}
	}
	return words
}

// NamedPaths returns each argument that may be a path, since any program may read what it is given. A bare
// word counts only for a program that takes files: "make db" has nothing to do with the folder db.
func NamedPaths(cmd *shell.Command) (names []string) {
	const others = "ls cd pushd find stat file du tree wc cp rsync scp tar zip unzip dd source . sqlite3"
	takesFiles := wordlist.OneOf(cmd.Name, Printers+" "+Searchers+" "+Scripters+" "+others)
	if g, isGit := ReadGit(cmd); isGit {
		names = append(names, g.Dir)
	}
	if cmd.Stdin.Kind == shell.File {
		names = append(names, cmd.Stdin.Path)
	}
	// The paths of these are another machine's, or a container's.
	if wordlist.OneOf(cmd.Name, "ssh docker docker-compose podman kubectl") {
		return names
	}
	for _, word := range CodeWords(cmd) {
		name := word
		if _, value, hasValue := strings.Cut(word, "="); hasValue {
			name = value
		}
		if name == "" || name[0] == '-' {
			continue
		}
		mayBeFile := takesFiles || strings.Contains(name, ".")
		if strings.Contains(name, "/") || (mayBeFile && realpath.Exists(cmd.Path(name))) {
			names = append(names, name)
		}
	}
	return names
}
