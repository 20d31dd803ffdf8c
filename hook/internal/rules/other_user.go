package rules

import (
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"

	"github.com/safegh/safegh/hook/internal/programs"
	"github.com/safegh/safegh/internal/decision"
)

// otherUser finds a path that belongs to neither this user nor root.
func otherUser(c *call) *finding {
	paths := slices.Clone(c.Call.Reads)
	for _, ch := range c.changes() {
		paths = append(paths, ch.actual)
	}
	for _, cmd := range c.local {
		for _, name := range programs.NamedPaths(cmd) {
			matches, _ := filepath.Glob(cmd.Path(name))
			paths = append(append(paths, cmd.Spelled(name)), matches...)
		}
	}
	checked := map[string]bool{}
	for _, named := range paths {
		// What is not there, or cannot be seen, counts as its nearest folder's.
		for path := c.paths.target(named); filepath.IsAbs(path) && !checked[path]; path = filepath.Dir(path) {
			checked[path] = true
			info, err := os.Stat(path)
			if err != nil {
				continue
			}
			if uid := int(info.Sys().(*syscall.Stat_t).Uid); uid != 0 && uid != os.Getuid() {
				return found(fmt.Sprintf("%s belongs to another user, %s", show(path), userName(uid)),
					"Paths of this user's own, and of root's, pass.").offer(liftRule(decision.OtherUser))
			}
			break
		}
	}
	return nil
}

func userName(uid int) string {
	if u, err := user.LookupId(strconv.Itoa(uid)); err == nil {
		return u.Username
	}
	return "uid " + strconv.Itoa(uid)
}
