package shell

import (
	"strconv"
	"strings"
)

// prefix describes a program that runs the rest of its arguments: its flags
// that take a value, and how many operands of its own come first.
func prefix(name string) (flags string, operands int, ok bool) {
	switch name {
	case "nohup", "builtin", "setsid", "chronic", "unbuffer", "busybox", "winpty",
		"noglob", "nocorrect", "command", "rtk", "proxychains", "proxychains4":
	case "exec":
		flags = "-a="
	case "env", "genv", "cross-env":
		flags = "-u= -C= -S= -P= -a= --unset= --chdir= --split-string= --argv0= --ignore-environment"
	case "sudo", "doas":
		flags = "-u= -g= -C= -D= -h= -p= -R= -r= -t= -T= -U= --user= --group= --chdir= --host= --prompt= --preserve-env?"
	case "timeout", "gtimeout":
		flags, operands = "-k= -s= --kill-after= --signal=", 1
	case "nice":
		flags = "-n= --adjustment="
	case "ionice":
		flags = "-c= -n= --class= --classdata="
	case "time", "gtime":
		flags = "-f= -o= --format= --output="
	case "stdbuf", "gstdbuf":
		flags = "-i= -o= -e= --input= --output= --error="
	case "caffeinate":
		flags = "-t= -w="
	case "strace", "ltrace":
		flags = "-e= -o= -s= -p= -E= -u="
	case "chrt", "taskset":
		operands = 1
	case "flock":
		flags, operands = "-w= -E= --wait= --timeout= --conflict-exit-code=", 1
	case "sshpass":
		flags = "-p= -f= -d= -P="
	case "npx", "bunx":
		flags = "-p= -c= --package= --call="
	case "xvfb-run":
		flags = "-e= -f= -n= -p= -s= -w= --error-file= --auth-file= --server-num= --server-args= --wait="
	case "wsl":
		flags = "-d= -u= --distribution= --user= --cd="
	case "dotenv", "dotenv-cli":
		flags = "-e= -f= -v= -c="
	default:
		return "", 0, false
	}
	return flags, operands, true
}

func (w *walker) prefixed(f frame, c *Command, args Args, operands int) bool {
	rest := args.After(operands)
	switch c.Name {
	case "command", "builtin", "exec": // they may run a builtin, which changes this very shell
		if args.Has("-v", "-V") {
			return false
		}
	case "timeout", "gtimeout":
		seconds, err := strconv.ParseFloat(strings.TrimRight(args.Operand(0), "smhd"), 64)
		f.timed = f.timed || err != nil || seconds > 0
	case "flock":
		if len(rest) == 2 && (rest[0].Text == "-c" || rest[0].Text == "--command") {
			w.nested(f, rest[1], nil)
			return true
		}
	case "npx":
		if text, ok := args.Last("-c", "--call"); ok {
			w.nested(f, text, nil)
		}
	case "env", "genv", "cross-env", "sudo", "doas":
		f = f.subshell()
		rest = w.environment(f, c, args)
		if len(rest) == 0 && (c.Name == "env" || c.Name == "genv") {
			return false
		}
	}
	c.Wraps = true
	w.run(f, rest)
	return true
}

func startsWithSetting(words []Word) bool {
	if len(words) == 0 {
		return false
	}
	// An unknown word before the command is most likely $(cat .env).
	isOutput := words[0].Text == Unknown && len(words[0].Captures) > 0
	return strings.Contains(words[0].Text, "=") || (isOutput && len(words) > 1)
}

// environment applies what env or sudo changes, and returns the command that is left.
func (w *walker) environment(f frame, c *Command, args Args) []Word {
	rest, dirFlag := args.Operands, "-D"
	if strings.HasSuffix(c.Name, "env") {
		dirFlag = "-C"
		if args.Operand(0) == "-" {
			rest = rest[1:]
		}
		if args.Has("-i", "--ignore-environment") || args.Operand(0) == "-" {
			f.env = &setting{name: everyVariable}
		}
		for _, name := range args.Values("-u", "--unset") {
			f.unset(name.Text)
		}
		if text, ok := args.Last("-S", "--split-string"); ok {
			f.params = rest
			w.text(f, Word{Text: text.Text + ` "$@"`, At: text.At})
			return []Word{}
		}
	}
	if dir, ok := args.Last(dirFlag, "--chdir"); ok {
		f.dir = Path(f.dir, dir.Text)
	}
	for startsWithSetting(rest) {
		name, value, _ := strings.Cut(rest[0].Text, "=")
		f.setEnv(name, rest[0].With(value))
		rest = rest[1:]
	}
	return rest
}
