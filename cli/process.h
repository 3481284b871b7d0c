/* How the process meets signals and the system's limits. */
#pragma once

/* Call this first. From then on, a signal that ends the process removes its temporary files. So
 * does a lack of memory or of file descriptors, which is then reported as the one error. */
void process_prepare(void);
