package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/internal/hostlimits"
	"github.com/safegh/safegh/internal/printable"
)

func hostLimitsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "host-limits [--apply | --remove] [--root DIR]",
		Short: "Cap every user's tasks and memory, as the machine's backstop",
		Long: `Show the plan: a systemd drop-in that caps each user at 2% of the machine's tasks
and 70% of its memory, a reboot 10 seconds after a kernel panic, and alarms for
Netdata where it is installed. Memory is throttled from 60%. The alarms are at 10,000
and 25,000 tasks, and at 10% and 40% memory pressure. The files are:

  /etc/systemd/system/user-.slice.d/20-safegh.conf
  /etc/sysctl.d/60-safegh.conf
  /etc/netdata/health.d/safegh.conf

--apply installs it, applies it to the users who are logged in, and reads the values
back from the cgroup files. It refuses a limit that present use already exceeds, and
exits with 1 if a value is looser than planned, as when another drop-in overrides it.
--remove undoes it. Both need root, unless --root names another folder. Neither touches
a file that safegh did not write, or that has been edited since.`,
		Args: usage(cobra.NoArgs),
	}
	apply := cmd.Flags().Bool("apply", false, "Install the limits")
	remove := cmd.Flags().Bool("remove", false, "Take the limits out")
	root := cmd.Flags().String("root", "", "Read and write only under this `folder`, and change nothing that is running")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		host := hostlimits.Machine(cmd.Context(), stdout)
		switch {
		case *apply && *remove:
			return usageError{errors.New("--apply and --remove do not go together"), cmd}
		case cmd.Flags().Changed("root"): // an empty one, as from an unset variable, must not mean the machine
			if host, err = hostlimits.Folder(*root, stdout); err != nil {
				return fmt.Errorf("--root: %w", err)
			}
		case (*apply || *remove) && os.Geteuid() != 0:
			self, _ := os.Executable()
			return fmt.Errorf("this needs root: %s", printable.Command(append([]string{"sudo", self}, os.Args[1:]...)...))
		}
		switch {
		case *apply:
			return host.Apply()
		case *remove:
			return host.Remove()
		}
		return host.Plan()
	}
	return cmd
}
