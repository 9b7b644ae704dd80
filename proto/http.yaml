# The JSON routes. Ids travel in the body or the query, never in the path, because they may hold any character.
type: google.api.Service
config_version: 3

http:
  rules:
    - {selector: carryover.v1.EpisodicService.AppendEvents, post: "/v1/events:append", body: "*"}
    - {selector: carryover.v1.EpisodicService.ListEvents, get: "/v1/events"}
    - {selector: carryover.v1.EpisodicService.ReplaceEvents, post: "/v1/events:replace", body: "*"}
    - {selector: carryover.v1.EpisodicService.StreamEvents, get: "/v1/events:stream"}
    - {selector: carryover.v1.EpisodicService.WatchEvents, get: "/v1/events:watch"}
    - {selector: carryover.v1.EpisodicService.ListSummaries, get: "/v1/summaries"}
    - {selector: carryover.v1.EpisodicService.ReplaceSummary, post: "/v1/summaries:replace", body: "*"}

    - {selector: carryover.v1.RecallService.Recall, post: "/v1/recall", body: "*"}
    - {selector: carryover.v1.RecallService.ListRecalls, get: "/v1/recalls"}

    - {selector: carryover.v1.ResumeService.OpenConversation, post: "/v1/conversations:open", body: "*"}

    - {selector: carryover.v1.ConversationService.CreateConversation, post: "/v1/conversations", body: "*"}
    - {selector: carryover.v1.ConversationService.ListConversations, get: "/v1/conversations"}
    - {selector: carryover.v1.ConversationService.GetConversation, get: "/v1/conversations:get"}
    - {selector: carryover.v1.ConversationService.FindConversations, get: "/v1/conversations:find"}
    - {selector: carryover.v1.ConversationService.UpdateConversation, post: "/v1/conversations:update", body: "*"}
    - {selector: carryover.v1.ConversationService.ForkConversation, post: "/v1/conversations:fork", body: "*"}
    - {selector: carryover.v1.ConversationService.CloseConversation, post: "/v1/conversations:close", body: "*"}
    - {selector: carryover.v1.ConversationService.GetWindow, get: "/v1/conversations:window"}
    - {selector: carryover.v1.ConversationService.CompactConversation, post: "/v1/conversations:compact", body: "*"}
    - {selector: carryover.v1.ConversationService.GetSnapshot, get: "/v1/conversations:snapshot"}

    - {selector: carryover.v1.SemanticService.AddFact, post: "/v1/facts", body: "*"}
    - {selector: carryover.v1.SemanticService.ListFacts, get: "/v1/facts"}
    - {selector: carryover.v1.SemanticService.GetFact, get: "/v1/facts:get"}
    - {selector: carryover.v1.SemanticService.GetFactHistory, get: "/v1/facts:history"}
    - {selector: carryover.v1.SemanticService.SupersedeFact, post: "/v1/facts:supersede", body: "*"}
    - {selector: carryover.v1.SemanticService.RetractFact, post: "/v1/facts:retract", body: "*"}
    - {selector: carryover.v1.SemanticService.RestoreFact, post: "/v1/facts:restore", body: "*"}
    - {selector: carryover.v1.SemanticService.ConfirmFact, post: "/v1/facts:confirm", body: "*"}
    - {selector: carryover.v1.SemanticService.PinFact, post: "/v1/facts:pin", body: "*"}
    - {selector: carryover.v1.SemanticService.ApproveFact, post: "/v1/facts:approve", body: "*"}
    - {selector: carryover.v1.SemanticService.RejectFact, post: "/v1/facts:reject", body: "*"}
    - {selector: carryover.v1.SemanticService.ForgetFact, post: "/v1/facts:forget", body: "*"}
    - {selector: carryover.v1.SemanticService.ListDecisions, get: "/v1/decisions"}
    - {selector: carryover.v1.SemanticService.TryPolicy, post: "/v1/policy:try", body: "*"}

    - {selector: carryover.v1.WorkingService.ListStateEntries, get: "/v1/state"}
    - {selector: carryover.v1.WorkingService.GetState, get: "/v1/state:get"}
    - {selector: carryover.v1.WorkingService.PutState, post: "/v1/state:put", body: "*"}
    - {selector: carryover.v1.WorkingService.DeleteState, post: "/v1/state:delete", body: "*"}

    - {selector: carryover.v1.TaskService.PutTask, post: "/v1/tasks:put", body: "*"}
    - {selector: carryover.v1.TaskService.ListTasks, get: "/v1/tasks"}
    - {selector: carryover.v1.TaskService.GetTask, get: "/v1/tasks:get"}
    - {selector: carryover.v1.TaskService.TakeOverTask, post: "/v1/tasks:takeOver", body: "*"}

    - {selector: carryover.v1.ApprovalService.RequestApproval, post: "/v1/approvals", body: "*"}
    - {selector: carryover.v1.ApprovalService.ListApprovals, get: "/v1/approvals"}
    - {selector: carryover.v1.ApprovalService.DecideApproval, post: "/v1/approvals:decide", body: "*"}
    - {selector: carryover.v1.ApprovalService.ClaimApproval, post: "/v1/approvals:claim", body: "*"}

    - {selector: carryover.v1.EffectService.BeginEffect, post: "/v1/effects:begin", body: "*"}
    - {selector: carryover.v1.EffectService.CompleteEffect, post: "/v1/effects:complete", body: "*"}
    - {selector: carryover.v1.EffectService.AbandonEffect, post: "/v1/effects:abandon", body: "*"}
    - {selector: carryover.v1.EffectService.ListEffects, get: "/v1/effects"}

    - {selector: carryover.v1.SummarizerService.LeaseRange, post: "/v1/leases:acquire", body: "*"}
    - {selector: carryover.v1.SummarizerService.RenewLease, post: "/v1/leases:renew", body: "*"}
    - {selector: carryover.v1.SummarizerService.SubmitNotes, post: "/v1/leases:submit", body: "*"}
    - {selector: carryover.v1.SummarizerService.FailLease, post: "/v1/leases:fail", body: "*"}

    - {selector: carryover.v1.AdminService.GetStatus, get: "/v1/status"}
    - {selector: carryover.v1.AdminService.GetPolicy, get: "/v1/policy"}
    - {selector: carryover.v1.AdminService.SetPolicy, post: "/v1/policy", body: "*"}
    - {selector: carryover.v1.AdminService.ListBacklog, get: "/v1/backlog"}
    - {selector: carryover.v1.AdminService.ListDigests, get: "/v1/digests"}
    - {selector: carryover.v1.AdminService.CancelDigest, post: "/v1/digests:cancel", body: "*"}
    - {selector: carryover.v1.AdminService.ReplayDigests, post: "/v1/digests:replay", body: "*"}
    - {selector: carryover.v1.AdminService.ListScopes, get: "/v1/scopes"}
    - {selector: carryover.v1.AdminService.ListReviews, get: "/v1/reviews"}
    - {selector: carryover.v1.AdminService.CountDecisions, get: "/v1/decisions:count"}

    - {selector: carryover.v1.SessionService.CreateSession, post: "/v1/session", body: "*"}
    - {selector: carryover.v1.SessionService.CreateSignInCode, post: "/v1/session:code", body: "*"}
    - {selector: carryover.v1.SessionService.GetSession, get: "/v1/session"}
    - {selector: carryover.v1.SessionService.DeleteSession, post: "/v1/session:delete", body: "*"}

    - {selector: carryover.v1.AccessService.CreateKey, post: "/v1/keys", body: "*"}
    - {selector: carryover.v1.AccessService.ListKeys, get: "/v1/keys"}
    - {selector: carryover.v1.AccessService.UpdateKey, post: "/v1/keys:update", body: "*"}
    - {selector: carryover.v1.AccessService.RotateKey, post: "/v1/keys:rotate", body: "*"}
    - {selector: carryover.v1.AccessService.RevokeKey, post: "/v1/keys:revoke", body: "*"}
    - {selector: carryover.v1.AccessService.ListAuditEntries, get: "/v1/audit"}

    - {selector: carryover.v1.ErasureService.EraseEvents, post: "/v1/events:erase", body: "*"}
    - {selector: carryover.v1.ErasureService.EraseConversation, post: "/v1/conversations:erase", body: "*"}
    - {selector: carryover.v1.ErasureService.EraseUser, post: "/v1/users:erase", body: "*"}
    - {selector: carryover.v1.ErasureService.EraseSpace, post: "/v1/spaces:erase", body: "*"}
    - {selector: carryover.v1.ErasureService.EraseTenant, post: "/v1/tenants:erase", body: "*"}
    - {selector: carryover.v1.ErasureService.ListErasures, get: "/v1/erasures"}

    - {selector: carryover.v1.ImportService.ImportFacts, post: "/v1/facts:import", body: "*"}

    - {selector: carryover.v1.DocumentService.GetDocument, get: "/v1/documents:get"}
    - {selector: carryover.v1.DocumentService.PutDocument, post: "/v1/documents:put", body: "*"}
    - {selector: carryover.v1.DocumentService.DeleteDocument, post: "/v1/documents:delete", body: "*"}
    - {selector: carryover.v1.DocumentService.ChangeDocuments, post: "/v1/documents:change", body: "*"}
    - {selector: carryover.v1.DocumentService.SearchDocuments, post: "/v1/documents:search", body: "*"}
    - {selector: carryover.v1.DocumentService.ListNamespaces, get: "/v1/namespaces"}

    - {selector: carryover.v1.CheckpointService.PutCheckpoint, post: "/v1/checkpoints:put", body: "*"}
    - {selector: carryover.v1.CheckpointService.PutCheckpointWrites, post: "/v1/checkpoints:putWrites", body: "*"}
    - {selector: carryover.v1.CheckpointService.BatchPutCheckpoints, post: "/v1/checkpoints:batchPut", body: "*"}
    - {selector: carryover.v1.CheckpointService.GetCheckpoint, get: "/v1/checkpoints:get"}
    - {selector: carryover.v1.CheckpointService.ListCheckpoints, get: "/v1/checkpoints"}
    - {selector: carryover.v1.CheckpointService.ListChannelHistory, get: "/v1/checkpoints:history"}
    - {selector: carryover.v1.CheckpointService.DeleteRunCheckpoints, post: "/v1/checkpoints:deleteRuns", body: "*"}
    - {selector: carryover.v1.CheckpointService.CopyThread, post: "/v1/threads:copy", body: "*"}
    - {selector: carryover.v1.CheckpointService.DeleteThread, post: "/v1/threads:delete", body: "*"}
    - {selector: carryover.v1.CheckpointService.PruneThreads, post: "/v1/threads:prune", body: "*"}
