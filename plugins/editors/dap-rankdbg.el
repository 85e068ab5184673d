;;; dap-rankdbg.el --- Debug MPI jobs with rankdbg and dap-mode  -*- lexical-binding: t -*-

;;; Commentary:
;; Load this file, then run `M-x dap-debug'.  docs/ides.md lists what a template may hold.

;;; Code:
(require 'dap-mode)
(require 'dap-ui) ; dap-mode 0.7 cannot set exception filters without it

(dap-register-debug-provider
 "rankdbg"
 (lambda (configuration)
   (when (and (equal (plist-get configuration :request) "launch")
              (not (or (plist-get configuration :program) (plist-get configuration :script))))
     (plist-put configuration :program (expand-file-name (read-file-name "MPI program: "))))
   (plist-put configuration :answersQuestions t)
   (plist-put configuration :dap-server-path '("rankdbg" "dap"))))

;; ssh asks for a password or a code, or whether to trust a host's key.
(cl-defmethod dap-handle-event ((_event (eql rankdbg/question)) session question)
  (let* ((prompt (gethash "text" question))
         (text (condition-case nil
                   (if (eq (gethash "secret" question) t) (read-passwd prompt) (read-string prompt))
                 (quit nil))))
    (dap--send-message
     (dap--make-request "rankdbg/answer" `(:number ,(gethash "number" question) ,@(and text (list :text text))))
     #'ignore session)))

(dap-register-debug-template "MPI job" (list :type "rankdbg" :request "launch" :name "MPI job" :ranks 4))

(provide 'dap-rankdbg)
;;; dap-rankdbg.el ends here
