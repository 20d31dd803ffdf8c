package decision

// The gate's rules, in the order in which they apply.
const (
	BadPolicy       = "bad-policy"
	BadRequest      = "bad-request"
	DiscardedOutput = "discarded-output"
	LiteralID       = "literal-id"
	BadBody         = "bad-body"
	UnseenID        = "unseen-id"
	NoCheckout      = "no-checkout"
	ForeignOwner    = "foreign-owner"
	UnknownTarget   = "unknown-target"
	AdminAction     = "admin-action"
	BypassFlag      = "bypass-flag"
	BadState        = "bad-state"
)

// The rules on what a write does.
const (
	Duplicate      = "duplicate"
	StrayMention   = "stray-mention"
	ClosingKeyword = "closing-keyword"
	PrivateText    = "private-text"
	BrokenStack    = "broken-stack"
	FailingChecks  = "failing-checks"
	LostText       = "lost-text"
	Irreversible   = "irreversible"
	WrongLogin     = "wrong-login"
	WritePolicy    = "write-policy"
)

// The rules that only a broker has.
const (
	ReadOnly    = "read-only"
	WriteBudget = "write-budget"
	OtherHost   = "other-host"
)

// The rules of safegh's own commands.
const (
	LocalCommand   = "local-command"
	NoMatch        = "no-match"
	AmbiguousMatch = "ambiguous-match"
	UnknownCommit  = "unknown-commit"
	PendingReview  = "pending-review"
	BadBatch       = "bad-batch"
	NotInDiff      = "not-in-diff"
	ChangedTarget  = "changed-target"
)

// The hook's rules. It shares some of the gate's.
const (
	HookError       = "hook-error"
	Unreadable      = "unreadable"
	RawWrite        = "raw-write"
	MCPWrite        = "mcp-write"
	BodyExpansion   = "body-expansion"
	ProtectedBranch = "protected-branch"
	ForcePush       = "force-push"
	UnboundedWait   = "unbounded-wait"
	SecretRead      = "secret-read"
	RsyncDelete     = "rsync-delete"
	VolumeDelete    = "volume-delete"
	SelfGrant       = "self-grant"
	ProtectedPath   = "protected-path"
	PrimaryCheckout = "primary-checkout"
	OtherUser       = "other-user"
	ScaryFlag       = "scary-flag"
	Careful         = "careful"
	Freeze          = "freeze"
	CallCap         = "call-cap"
	MissingLog      = "missing-log"
	StaleLock       = "stale-lock"
	UnsavedWork     = "unsaved-work"
)

// A Rule describes one rule to the policy.
type Rule struct {
	Name    string
	Default Verdict
	// ByPreset is set if it only warns until the user picks the standard preset.
	ByPreset bool
	Fixed    bool // always deny: no policy or grant changes it
}

// Rules lists every rule.
var Rules = []Rule{
	{Name: BadPolicy, Fixed: true},
	{Name: BadRequest, Fixed: true},
	{Name: DiscardedOutput},
	{Name: LiteralID},
	{Name: BadBody},
	{Name: UnseenID},
	{Name: NoCheckout, Fixed: true},
	{Name: ForeignOwner, Fixed: true},
	{Name: UnknownTarget, Fixed: true},
	{Name: AdminAction},
	{Name: BypassFlag},
	{Name: BadState, Fixed: true},

	{Name: Duplicate, ByPreset: true},
	{Name: StrayMention, ByPreset: true},
	{Name: ClosingKeyword, ByPreset: true},
	{Name: PrivateText, ByPreset: true},
	{Name: BrokenStack, ByPreset: true},
	{Name: FailingChecks, Default: Ask, ByPreset: true},
	{Name: LostText, Default: Ask, ByPreset: true},
	{Name: Irreversible, Default: Ask, ByPreset: true},
	{Name: WrongLogin},
	{Name: WritePolicy},

	{Name: ReadOnly, Fixed: true},
	{Name: WriteBudget},
	{Name: OtherHost, Fixed: true},

	{Name: LocalCommand, Fixed: true},
	{Name: NoMatch, Fixed: true},
	{Name: AmbiguousMatch, Fixed: true},
	{Name: UnknownCommit},
	{Name: PendingReview, Fixed: true},
	{Name: BadBatch, Fixed: true},
	{Name: NotInDiff, Fixed: true},
	{Name: ChangedTarget, Fixed: true},

	{Name: HookError, Fixed: true},
	{Name: Unreadable},
	{Name: RawWrite},
	{Name: MCPWrite},
	{Name: BodyExpansion},
	{Name: ProtectedBranch},
	{Name: ForcePush},
	{Name: UnboundedWait},
	{Name: SecretRead},
	{Name: RsyncDelete},
	{Name: VolumeDelete},
	{Name: SelfGrant, Fixed: true},
	{Name: ProtectedPath},
	{Name: PrimaryCheckout, Default: Allow},
	{Name: OtherUser, Default: Allow},
	{Name: ScaryFlag, Default: Ask},
	{Name: Careful, Default: Warn},
	{Name: Freeze, Fixed: true},
	{Name: CallCap, Fixed: true},
	{Name: MissingLog},
	{Name: StaleLock, Default: Warn},
	{Name: UnsavedWork, Default: Ask, ByPreset: true},
}

// FindRule returns the rule with this name.
func FindRule(name string) (Rule, bool) {
	for _, rule := range Rules {
		if rule.Name == name {
			return rule, true
		}
	}
	return Rule{}, false
}
