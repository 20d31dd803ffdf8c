package checkup

import (
	"slices"

	"github.com/safegh/safegh/hook/internal/ghlink"
	"github.com/safegh/safegh/hook/internal/install"
	"github.com/safegh/safegh/internal/contain"
	"github.com/safegh/safegh/internal/doctor"
)

// checkLink says whether the gh that an agent's scripts run is safegh.
func checkLink(a install.Agent, target install.Target, installations []install.Installation) doctor.Check {
	const absent = "the gh link is not on its shell's PATH"
	if !a.CanLink() {
		return doctor.Note(a.Name, "it has no way to put the gh link on its shell's PATH, so scripts are not checked", "")
	}
	forUser := slices.ContainsFunc(installations, func(in install.Installation) bool { return !in.Project })
	fix := "Run: " + installCommand(a.Name, !forUser)
	choice := ghlink.For(a.Name, target.Checkout)
	target.Project = !forUser
	obstacle, isDue := a.LinkGap(target)
	switch {
	case choice == ghlink.Declined:
		return doctor.Note(a.Name, absent+", by --no-link", "")
	case obstacle != "":
		return doctor.Note(a.Name, absent+": "+obstacle, "")
	case choice == ghlink.Unmade || isDue:
		return doctor.Note(a.Name, absent+", so scripts are not checked", fix)
	case !contain.GhLinkLeadsTo(target.Program):
		return doctor.Fail(a.Name, "the gh link does not lead to this safegh: "+contain.GhLink(), fix)
	}
	return doctor.Pass(a.Name, "the gh link is first on its shell's PATH")
}
