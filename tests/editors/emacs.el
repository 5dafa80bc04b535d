;; Go to the first diagnostic, take its first quick fix, and save.  -*- lexical-binding: t -*-
(find-file "note.md")
;; Batch mode has no command loop, which is what starts Eglot and Flymake.
(run-hooks 'post-command-hook)
(while (not (flymake-diagnostics))
  (flymake-start)
  (accept-process-output nil 0.5))
(let* ((diagnostic (car (flymake-diagnostics)))
       (actions (eglot-code-actions (flymake-diagnostic-beg diagnostic)
                                    (flymake-diagnostic-end diagnostic)
                                    "quickfix")))
  (eglot-execute (eglot-current-server) (car actions)))
(save-buffer)
