/* Healthy programs with unusual habits. Each prints what it has seen, which must not depend on a debugger. */
#pragma once

void runShells(void);
void openPipes(void);
void spawnPrograms(void);
void forkChildren(void);
void spawnFromThreads(void);

void mapOnDemand(void);
void probeAndJump(void);
void catchOwnSignals(void);
void surviveOverflow(void);
void runTimer(void);
