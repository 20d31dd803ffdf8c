// Command safegh-hook does what `safegh hook` does, and starts faster. Agents call it before every tool call.
//
// It lives for a few milliseconds, so it does not read or watch the limits on its CPUs.
//
//go:debug containermaxprocs=0
//go:debug updatemaxprocs=0
package main

import (
	"fmt"
	"os"

	"github.com/safegh/safegh/hook/lean"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/program"
)

const usage = `usage: safegh-hook AGENT [EVENT]
       safegh-hook --version

Reads one event from standard input and answers in the agent's protocol.
"safegh install" registers this program with each agent.
`

// exitBlock is the one exit code that every agent takes for a block.
const exitBlock = 2

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	if len(args) < 1 || len(args) > 2 {
		fmt.Fprint(os.Stderr, usage)
		return exitBlock
	}
	agent, event := args[0], ""
	if len(args) == 2 {
		event = args[1]
	}
	switch agent {
	case "--help", "-h":
		fmt.Print(usage)
		return 0
	case "--version":
		fmt.Println(program.Hook, "version", program.Build())
		return 0
	}
	if err := lean.Run(agent, event, os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, program.Hook+":", printable.Line(err.Error()))
		return exitBlock
	}
	return 0
}
