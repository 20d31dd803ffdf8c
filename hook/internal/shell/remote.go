package shell

import "slices"

// elsewhere returns a frame on another machine, which has none of this shell's variables.
func (f frame) elsewhere() frame {
	f = f.subshell()
	f.scope, f.remote = &scope{dir: Unknown}, true
	return f
}

// ssh walks the command that is given to the other machine, in words or on stdin.
func (w *walker) ssh(f frame, c *Command) bool {
	options := Syntax{
		Flags: "-b= -B= -c= -D= -e= -E= -F= -i= -I= -J= -l= -L= -m= -o= -O= -p= -P= -Q= -R= -S= -w= -W=",
		Stops: true,
	}
	command := options.Read(options.Read(c.Args).After(1)).Operands // options may follow the host too
	if len(command) == 0 {
		command = []Word{{Text: "sh"}}
	}
	w.nested(f.elsewhere(), joined(command), nil)
	return true
}

// containerExec covers "docker exec", "docker compose exec" and "kubectl exec".
func (w *walker) containerExec(f frame, c *Command) bool {
	texts := Texts(c.Args)
	at := slices.Index(texts, "exec")
	if at < 0 {
		return false
	}
	options := Syntax{Flags: "-e= -u= -w= --env= --env-file= --user= --workdir= --index=", Stops: true}
	command := options.Read(c.Args[at+1:]).After(1)
	if dashes := slices.Index(texts, "--"); c.Name == "kubectl" && dashes > at {
		command = c.Args[dashes+1:]
	}
	w.run(f.elsewhere(), command)
	return true
}
