package programs

import (
	"slices"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
)

// The flags before a command that take a value. The standalone docker-compose has both sets.
const (
	engineFlags = "-H= --host= -c= --context= --config= -l= --log-level= " +
		"--tlscacert= --tlscert= --tlskey= --connection= --url= --root= -n= --namespace="
	composeFlags = "-f= --file= -p= --project-name= --project-directory= --env-file= --profile= " +
		"--ansi= --progress= --parallel= " + engineFlags
)

// DeletesVolumes reports whether docker, podman or their compose would.
func DeletesVolumes(cmd *shell.Command) bool {
	group, rest := "compose", cmd.Args
	if wordlist.OneOf(cmd.Name, "docker podman nerdctl") {
		args := shell.Syntax{Flags: engineFlags, Stops: true}.Read(cmd.Args)
		group, rest = args.Operand(0), args.After(1)
	} else if !wordlist.OneOf(cmd.Name, "docker-compose podman-compose") {
		return false
	}
	if slices.Contains(shell.Texts(rest), "--dry-run") {
		return false
	}
	command := ""
	if group != "rm" {
		args := shell.Syntax{Flags: composeFlags, Stops: true}.Read(rest)
		command, rest = args.Operand(0), args.After(1)
	}
	args := shell.Syntax{Flags: "-t= --timeout= --rmi= --filter="}.Read(rest)
	volumes, withVolumes := args.Last("-v", "--volumes", "--volume")
	switch group + " " + command {
	case "volume rm", "volume remove", "volume prune", "system reset":
		return !args.Has("--help")
	case "compose down", "compose rm", "system prune", "container rm", "container remove", "rm ":
		return withVolumes && volumes.Text != "false" && !args.Has("--help")
	}
	return false
}
