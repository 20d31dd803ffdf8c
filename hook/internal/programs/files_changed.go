package programs

import (
	"path/filepath"
	"slices"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
)

// FilesChanged returns what a program that is known to change files would write, and remove.
func FilesChanged(cmd *shell.Command) (written, removed []string) {
	values := func(syntax shell.Syntax, flags ...string) []string {
		return shell.Texts(syntax.Read(cmd.Args).Values(flags...))
	}
	switch cmd.Name {
	case "rm", "rmdir", "unlink", "shred", "trash", "trash-put", "rimraf", "remove-item":
		removed = OperandsOf(cmd, "-n= -s=")
	case "gio":
		if names := OperandsOf(cmd, ""); len(names) > 0 && wordlist.OneOf(names[0], "trash remove") {
			removed = names[1:]
		}
	case "gzip", "gunzip", "bzip2", "bunzip2", "xz", "unxz":
		args := shell.Syntax{Flags: "-S= -T="}.Read(cmd.Args)
		if !args.Has("-k", "--keep", "-c", "--stdout", "-l", "--list", "-t", "--test") {
			removed = shell.Texts(args.Operands)
		}
	case "cp", "mv", "ln", "install", "rsync", "scp":
		return transferChanges(cmd)
	case "tee", "sponge", "vi", "vim", "nvim", "nano", "ed", "ex", "emacs", "set-content", "add-content", "out-file":
		written = OperandsOf(cmd, "-c=")
	case "touch", "truncate", "mkdir", "mkfifo":
		written = OperandsOf(cmd, "-s= --size= -r= --reference= -d= --date= -t= -m= --mode=")
	case "chmod", "chown", "chgrp", "chattr":
		written = OperandsOf(cmd, "")
		if len(written) > 1 { // the first is the mode, unless that read as a flag
			written = written[1:]
		}
	case "sed", "gsed", "perl", "ruby", "awk", "gawk", "yq":
		if files, inPlace := ScriptInputs(cmd); inPlace {
			written = files
		}
	case "dd":
		written = ddOperands(cmd, "of=")
	case "curl":
		written = values(curlSyntax, "-o", "--output", "--output-dir", "-D", "--dump-header")
		if args := curlSyntax.Read(cmd.Args); args.Has("-O", "--remote-name") && !args.Has("--output-dir") {
			written = append(written, ".")
		}
	case "wget":
		if !wgetSyntax.Read(cmd.Args).Has("--spider", "--version", "--help") {
			written = orHere(values(wgetSyntax, "-O", "--output-document", "-P", "--directory-prefix"))
		}
	case "unzip":
		if args := (shell.Syntax{Flags: "-d="}).Read(cmd.Args); !args.Has("-l", "-t", "-p", "-c", "-v", "-Z") {
			written = orHere(shell.Texts(args.Values("-d")))
		}
	case "sort":
		written = values(shell.Syntax{Flags: "-o= --output= -k= -t="}, "-o", "--output")
	case "patch", "apply_patch":
		written, removed = patchChanges(cmd)
	case "tar", "gtar":
		return tarChanges(cmd)
	case "find", "gfind":
		if slices.Contains(shell.Texts(cmd.Args), "-delete") {
			removed = shell.Found(cmd)
		}
	case "git":
		if g, _ := ReadGit(cmd); g.Command == "apply" {
			return gitApplyChanges(cmd, g)
		}
		written, removed = gitWrites(cmd), gitRemoves(cmd)
	}
	return written, removed
}

func transferChanges(cmd *shell.Command) (written, removed []string) {
	tr := ReadTransfer(cmd)
	if tr.DryRun {
		return nil, nil
	}
	if !IsRemote(tr.To) {
		written = tr.Destinations(cmd)
	}
	if tr.moves {
		removed = tr.From
	}
	if tr.prunes {
		removed = append(removed, written...)
	}
	return written, removed
}

func tarChanges(cmd *shell.Command) (written, removed []string) {
	switch args := readTar(cmd); {
	case args.Has("-x", "--extract"):
		into, _ := args.Last("-C", "--directory")
		written = []string{filepath.Join(into.Text, ".")}
	case args.Has("-c", "--create", "-r", "-u"):
		written = shell.Texts(args.Values("-f", "--file"))
		if args.Has("--remove-files") {
			removed = shell.Texts(args.Operands)
		}
	}
	return written, removed
}

// orHere is for a program that writes in the current folder unless it is told where.
func orHere(names []string) []string {
	if len(names) == 0 {
		return []string{"."}
	}
	return names
}
