;;; emacs-session.el --- A user's session in dap-mode, for emacs.test.js  -*- lexical-binding: t -*-
;; The arguments are the program, a source file and a line.  It prints what the user would see.
(require 'dap-rankdbg)

(defun await (what condition)
  (let ((deadline (+ (float-time) 60)))
    (while (not (funcall condition))
      (when (> (float-time) deadline)
        (error "Waited in vain for %s" what))
      (accept-process-output nil 0.05))))

(defun report (name value)
  (princ (format "%s: %s\n" name value)))

(defun await-frame ()
  (await "a stop" (lambda () (dap--debug-session-active-frame (dap--cur-session))))
  (with-current-buffer (window-buffer)
    (report "cursor" (format "%s:%d" (buffer-name) (line-number-at-pos))))
  (gethash "id" (dap--debug-session-active-frame (dap--cur-session))))

(defun ask (command field &rest arguments)
  (gethash field (apply #'dap-request (dap--cur-session) command arguments)))

(seq-let (program source line) command-line-args-left
  (setq command-line-args-left nil)
  (find-file source)
  (forward-line (1- (string-to-number line)))
  (dap-breakpoint-add)
  (dap-debug (list :type "rankdbg" :request "launch" :name "heat" :program program :args ["4"]
                   :ranks 2 :grace 2000))
  (let ((frame (await-frame))
        (session (dap--cur-session)))
    (report "threads" (length (ask "threads" "threads")))
    (report "nx" (ask "evaluate" "result" :expression "nx" :frameId frame :context "watch"))
    (dap-next session)
    (await-frame)
    (dap-breakpoint-delete-all)
    (dap-continue session (dap--debug-session-thread-id session))
    (let ((output (dap--debug-session-output-buffer session)))
      (await "the end" (lambda () (not (dap--session-running session))))
      (report "output" (with-current-buffer output (buffer-substring-no-properties (point-min) (point-max)))))))
