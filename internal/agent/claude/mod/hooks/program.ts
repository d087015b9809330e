// `flocktop hooks install` writes the program's path here.
export const program: string = 'flocktop'
